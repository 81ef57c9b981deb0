// `tabwire install`: adds a site's bridge to MCP clients, or takes it out again.
import { existsSync, realpathSync } from 'node:fs';
import { basename, join } from 'node:path';
import { homeFolders } from '../../bridge/home.ts';
import { isObject, listOf } from '../../bridge/plain-schema.ts';
import { parseSite } from '../../bridge/site.ts';
import { messageOf } from '../../protocol/failure.ts';
import { pinnedCopy } from '../copy.ts';
import { type BridgeFlags, bridgeArguments } from '../flags.ts';
import { knownClients } from './clients.ts';
import { ConfigFile } from './config-file.ts';
import { type ClientName, clientNames, serverName } from './names.ts';

export interface InstallFlags extends BridgeFlags {
  client?: ClientName[];
  name?: string;
  config?: string;
  dryRun?: boolean;
  remove?: boolean;
}

export async function install(site: URL, flags: InstallFlags): Promise<void> {
  const chosen = new Set(flags.client ?? (await askForClients()));
  if (flags.config && chosen.size > 1) throw new Error('--config names one file, so give one --client.');
  for (const name of chosen) {
    const client = knownClients()[name];
    const path = flags.config ?? client.file;
    try {
      const file = await ConfigFile.read(path);
      const plan = flags.remove ? planRemoval : planEntry;
      const { summary, prepare } = await plan(file, site, flags, name);
      console.log(`${client.title}: ${summary} ${path}`);
      if (flags.dryRun) continue;
      await prepare?.();
      const backup = join(homeFolders().data, 'backups', `${name}-${basename(path)}`);
      if (await file.save(backup)) console.log(`  The earlier version is kept at ${backup}`);
    } catch (error) {
      console.error(
        `${client.title}: left ${path} alone. ${messageOf(error)}\n  Mend that, then run this again.`,
      );
      process.exitCode = 1;
    }
  }
  if (flags.dryRun) console.log('This was a dry run, so nothing was written.');
  else if (!flags.remove && !process.exitCode) {
    console.log(`Restart the client, then ask your agent to connect to ${site.host}.`);
    console.log(`If the site has accounts, first run: npx tabwire login ${site.href}`);
  }
}

interface Plan {
  summary: string;
  /** Runs before the file is saved. */
  prepare?(): Promise<void>;
}

async function planEntry(
  file: ConfigFile,
  site: URL,
  flags: InstallFlags,
  client: ClientName,
): Promise<Plan> {
  const { section, extra } = knownClients()[client];
  const servers = file.servers(section);
  const own = entriesFor(site, servers);
  const name = flags.name ?? own[0] ?? serverName(site);
  if (Object.hasOwn(servers, name) && !own.includes(name)) {
    throw new Error(`Another server is called "${name}" already, so choose a name with --name.`);
  }
  const copy = await pinnedCopy();
  const launch = { command: stableNode(), args: [copy.script, ...bridgeArguments(site, flags)] };
  // The bridge must look for the key where `tabwire login` puts it, and clients hide most variables.
  const { TABWIRE_HOME, XDG_CONFIG_HOME } = process.env;
  const where = TABWIRE_HOME
    ? { TABWIRE_HOME: homeFolders().config }
    : XDG_CONFIG_HOME && { XDG_CONFIG_HOME };
  const home = where && { env: { ...Object(Object(servers[name]).env), ...where } };
  file.apply({ section, name, fields: { ...extra, ...launch, ...home } });
  const summary = flags.dryRun
    ? `would set "${name}" to ${JSON.stringify(launch)} in`
    : `setting "${name}" in`;
  return { summary, prepare: copy.make };
}

function planRemoval(file: ConfigFile, site: URL, flags: InstallFlags, client: ClientName): Plan {
  const { section } = knownClients()[client];
  const names = entriesFor(site, file.servers(section)).filter((name) => name === (flags.name ?? name));
  for (const name of names) file.apply({ section, name });
  if (names.length === 0) return { summary: `found no entry for ${site.href} in` };
  return { summary: `${flags.dryRun ? 'would remove' : 'removing'} "${names.join('", "')}" from` };
}

/** The entries that run Tabwire for this site, whether `install` or a person wrote them. */
function entriesFor(site: URL, servers: Record<string, unknown>): string[] {
  return Object.keys(servers).filter((name) => {
    const entry = servers[name];
    if (!isObject(entry)) return false;
    const words = [entry.command, ...listOf(entry.args)].map(String);
    const runs = (word: string) =>
      /(^|[/\\])tabwire(@[^/\\]+|\.cmd|(-[^/\\]+)?[/\\]dist[/\\]node[/\\]cli\.js)?$/.test(word);
    return words.some((word, at) => runs(word) && isSite(words[at + 1] ?? '', site));
  });
}

function isSite(text: string, site: URL): boolean {
  try {
    return parseSite(text).href === site.href;
  } catch {
    return false;
  }
}

/** Homebrew deletes the folder that Node runs from at each upgrade, but keeps its link current. */
function stableNode(): string {
  const links = ['/opt/homebrew/bin/node', '/usr/local/bin/node', '/home/linuxbrew/.linuxbrew/bin/node'];
  return (
    links.find((link) => existsSync(link) && realpathSync(link) === process.execPath) ?? process.execPath
  );
}

async function askForClients(): Promise<ClientName[]> {
  if (!process.stdin.isTTY || !process.stdout.isTTY) {
    throw new Error(`Name a client with --client: ${clientNames.join(', ')}.`);
  }
  const { isCancel, multiselect } = await import('@clack/prompts');
  const clients = knownClients();
  const answer = await multiselect({
    message: 'Which clients? Space marks one, and Enter goes on.',
    options: clientNames.map((value) => ({ value, label: clients[value].title })),
  });
  if (isCancel(answer)) throw new Error('Cancelled. Nothing was changed.');
  return answer;
}
