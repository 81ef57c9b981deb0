// `tabwire doctor`: goes the bridge's own way step by step, and says how to mend each step that fails.
import { once } from 'node:events';
import { createServer } from 'node:net';
import { startServerSession } from '../bridge/account.ts';
import { homeFolders, hubSecret } from '../bridge/home.ts';
import { findKey } from '../bridge/key.ts';
import { askSite, type SiteManifest } from '../bridge/manifest.ts';
import { request } from '../bridge/net.ts';
import { networkSettings, proxyFor, routeTo, savedSettings, settingsPath } from '../bridge/route.ts';
import { clientProblems } from '../bridge/schemas.ts';
import { askServer } from '../bridge/server-client.ts';
import type { ErrorCode } from '../protocol/errors.ts';
import { Failure, messageOf } from '../protocol/failure.ts';
import { keyReply } from '../protocol/key-api.ts';
import { defaultPorts, limits } from '../protocol/limits.ts';
import { manifestPath } from '../protocol/manifest.ts';
import { type BridgeFlags, pathsOf } from './flags.ts';
import { nodeVersion } from './package.ts';

type Finding = [level: 'ok' | 'note' | 'FAIL', text: string];

export async function doctor(site: URL, flags: BridgeFlags): Promise<void> {
  /** Prints a finding, and returns whether the check passed. */
  async function check(subject: string, run: () => Finding | Promise<Finding>): Promise<boolean> {
    const [level, text] = await (async () => run())().catch(
      (error): Finding => ['FAIL', remedy(error, site)],
    );
    // Some of this text comes from the site, which must not get to steer the terminal.
    const lines = text.split('\n').map((line) => line.replace(/\p{Cc}/gu, ' '));
    console.log(`${level.padEnd(6)}${subject.padEnd(10)}${lines.join(`\n${' '.repeat(16)}`)}`);
    if (level === 'FAIL') process.exitCode = 1;
    return level !== 'FAIL';
  }

  await check('Node', checkNode);
  await check('Home', () => hubSecret().then(() => ['ok', homeFolders().config]));
  if (!(await check('Proxy', () => checkProxy(site)))) return;

  let manifest: SiteManifest | undefined;
  const reached = await check('Manifest', async () => {
    const answer = await askSite(site);
    manifest = answer.manifest;
    return answer.manifest ? describeManifest(answer.manifest) : noManifest(site, answer.problem);
  });
  if (!reached) return;

  const paths = pathsOf(flags);
  const server = manifest?.server;
  const keyed = await check('Key', () => (server ? checkKey(site, server) : ['ok', 'The site needs none.']));
  await check('Ports', () => {
    if (paths === 'relay') return ['ok', 'None is needed with --relay.'];
    return checkPorts(site, flags.port ? [flags.port] : (manifest?.ports ?? defaultPorts));
  });
  await check('Relay', async () => {
    if (paths === 'direct') return ['ok', 'Not used with --no-relay.'];
    if (!keyed) return ['note', 'It can be checked once the key works.'];
    if (server && (await reachesRelay(site, server))) return ['ok', 'Reached.'];
    if (paths === 'relay') return ['FAIL', 'The site has none. Leave out --relay.'];
    return ['note', 'The site has none, so the browser must be on this computer, and not be Safari.'];
  });
}

/** The table of errors speaks to agents, and this speaks to the person. */
function remedy(error: unknown, site: URL): string {
  const login = `Run: npx tabwire login ${site.href}`;
  const remedies: Partial<Record<ErrorCode, string>> = {
    'key-missing': `There is no key yet. ${login}`,
    'key-invalid': `The key is mistyped, revoked or from another site. ${login}`,
    'access-off': "AI agent access is off for this account. Turn it on in the app's settings.",
    'rate-limited': 'The account has used up its allowance. Try again in a minute.',
    'server-unreachable': 'Check the address, and that the site opens in a browser on this computer.',
  };
  const parts = error instanceof Failure ? [error.detail, remedies[error.code]] : [messageOf(error)];
  return parts.filter(Boolean).join('\n');
}

function checkNode(): Finding {
  const { node } = process.versions;
  const isOld = node.localeCompare(nodeVersion, 'en', { numeric: true }) < 0;
  return isOld ? ['FAIL', `${node} is too old. Install Node ${nodeVersion} or newer.`] : ['ok', node];
}

async function checkProxy(site: URL): Promise<Finding> {
  await routeTo(site);
  const settings = await networkSettings();
  const proxy = proxyFor(site, settings);
  const route = `${proxy?.host ?? 'None for this site'}${settings.caFile ? `, trusting ${settings.caFile}` : ''}.`;
  const saved = await savedSettings();
  const unsaved = [proxy && !saved.proxy && '"proxy"', settings.caFile && !saved.caFile && '"caFile"'].filter(
    Boolean,
  );
  if (unsaved.length === 0 || site.protocol === 'http:') return ['ok', route];
  return [
    'note',
    `${route}\nSome clients hide the environment, so also set ${unsaved.join(' and ')} in ${settingsPath()}.`,
  ];
}

function describeManifest({ name, tools }: SiteManifest): Finding {
  const problems = clientProblems(tools);
  return [problems.length > 0 ? 'note' : 'ok', [`${name}. Tools: ${tools.length}.`, ...problems].join('\n')];
}

const noManifest = (site: URL, problem: string): Finding => [
  'note',
  [
    `None at ${new URL(manifestPath, site)}. ${problem}`,
    "Check that this address is the app's root, as the browser shows it.",
    'Without a manifest, tools are listed only after pairing, and an app with accounts cannot pair.',
  ].join('\n'),
];

async function checkKey(site: URL, server: URL): Promise<Finding> {
  const { key, source } = await findKey(site);
  const { name, scopes, access } = await askServer(server, {
    method: 'GET',
    path: 'key',
    key,
    reply: keyReply,
  });
  if (!access) throw new Failure('access-off');
  return ['ok', `"${name}", from ${source}. Scopes: ${scopes.join(', ') || 'none'}.`];
}

async function checkPorts(site: URL, ports: number[]): Promise<Finding> {
  const states = await Promise.all(ports.map((port) => portState(port, site)));
  const list = ports.map((port, at) => `${port} ${portWording[states[at] ?? 'taken']}`).join(', ');
  if (states.some((state) => state === 'free' || state.startsWith('hub'))) return ['ok', `${list}.`];
  return ['FAIL', `${list}.\nEnd the program that holds one, or use --relay if the site has a relay.`];
}

const portWording = {
  free: 'is free',
  hub: 'has a Tabwire hub for this site',
  hubForOthers: 'has a Tabwire hub for other sites',
  reserved: 'is reserved by the system',
  taken: 'is held by another program',
};

async function portState(port: number, site: URL): Promise<keyof typeof portWording> {
  try {
    const probe = createServer();
    await once(probe.listen(port, '127.0.0.1'), 'listening');
    probe.close();
    return 'free';
  } catch (error) {
    // Hyper-V reserves whole ranges on Windows.
    if ((error as NodeJS.ErrnoException).code === 'EACCES') return 'reserved';
  }
  const init = { headers: { origin: site.origin }, signal: AbortSignal.timeout(limits.returnMs) };
  const reply = await request(`http://127.0.0.1:${port}/`, init).catch(() => undefined);
  await reply?.body?.cancel();
  if (reply?.headers.get('tabwire') !== 'hub') return 'taken';
  return reply.status === 204 ? 'hub' : 'hubForOthers';
}

/** False when the site has no relay. The session makes no offer, so no tab can pair with it. */
async function reachesRelay(site: URL, server: URL): Promise<boolean> {
  const session = await startServerSession({ site, server, agent: 'tabwire doctor', relay: true });
  try {
    (await session.dialRelay?.({ ended() {} }))?.closed();
    return session.dialRelay !== undefined;
  } catch (error) {
    throw new Error(`${messageOf(error)}\nA proxy or firewall on the way may be blocking WebSockets.`);
  } finally {
    await session.end();
  }
}
