// `tabwire login` and `tabwire logout`.
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { removeKey, savedKey, saveKey } from '../bridge/key.ts';
import { askSite } from '../bridge/manifest.ts';
import { askServer } from '../bridge/server-client.ts';
import { randomSecret } from '../protocol/bytes.ts';
import { stopwatch, systemClock } from '../protocol/clock.ts';
import { type Failure, messageOf } from '../protocol/failure.ts';
import { claimReply, loginCode } from '../protocol/key-api.ts';
import { limits } from '../protocol/limits.ts';

/** What a server says must not be able to steer the terminal. */
const printable = (text: string) => text.replace(/\p{Cc}/gu, ' ');

async function serverOf(site: URL): Promise<URL> {
  const answer = await askSite(site);
  if (!answer.manifest) {
    throw new Error(`${site.href} has no usable Tabwire manifest. ${answer.problem} Check the address.`);
  }
  if (answer.manifest.server) return answer.manifest.server;
  throw new Error(`${site.href} has no agent accounts, so your agent can pair without logging in.`);
}

async function revoke(server: URL, key: string): Promise<void> {
  await askServer(server, { method: 'DELETE', path: 'key', key }).catch((failure: Failure) => {
    if (failure.code !== 'key-invalid') throw failure;
  });
}

async function awaitApproval(server: URL, secret: string) {
  const claim = () =>
    askServer(server, { method: 'POST', path: 'login/claim', body: { secret }, reply: claimReply });
  const elapsed = stopwatch(systemClock);
  let lastProblem = '';
  while (elapsed() < limits.loginMs) {
    const approval = await claim().catch((failure: Failure) => {
      if (failure.code !== 'server-unreachable') throw failure;
      if (failure.detail !== lastProblem) console.error(`Still trying. ${printable(failure.detail)}`);
      lastProblem = failure.detail;
    });
    if (approval) return approval;
    await sleep(limits.loginPollMs);
  }
  throw new Error(`Nobody approved within ${limits.loginMs / 60_000} minutes. Run the command again.`);
}

export async function login(site: URL, { open }: { open: boolean }): Promise<void> {
  const server = await serverOf(site);
  const secret = randomSecret();
  const page = new URL(`login?${new URLSearchParams({ name: hostname() })}`, server).href;
  console.log(`Open this page, in a browser on any device:\n\n  ${page}\n`);
  console.log(`Then type this code there:\n\n  ${loginCode(secret).replace(/.{4}(?!$)/g, '$&-')}\n`);
  console.log('Waiting for your approval. Press Ctrl+C to stop.');
  // The address is printed, so nothing is lost where there is no browser to open.
  if (open && process.stdout.isTTY) import('open').then((module) => module.default(page)).catch(() => {});

  const { key, account, scopes } = await awaitApproval(server, secret);
  const replaced = await savedKey(site);
  await saveKey(site, key).catch(async (error) => {
    await revoke(server, key).catch(() => {});
    throw error;
  });
  console.log(`\nLogged in to ${site.host} as ${printable(account)}.`);
  if (scopes.length > 0) console.log(['Your agent may:', ...scopes.map(printable)].join('\n  - '));
  if (replaced) {
    await revoke(server, replaced).then(
      () => console.log('The key from your last login is revoked.'),
      () => console.error("The key from your last login still works. Revoke it in the app's settings."),
    );
  }
}

export async function logout(site: URL): Promise<void> {
  const key = await savedKey(site);
  await removeKey(site);
  if (process.env.TABWIRE_KEY) console.error('TABWIRE_KEY is set, and logging out does not touch that key.');
  if (!key) return console.log(`You are not logged in to ${site.host}.`);
  try {
    await revoke(await serverOf(site), key);
  } catch (error) {
    const outcome = "The key is gone from this computer, but is not revoked: do that in the app's settings.";
    throw new Error(`${outcome} ${printable(messageOf(error))}`);
  }
  console.log(`Logged out of ${site.host}. The key is revoked.`);
}
