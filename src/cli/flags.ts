// The flags that shape a bridge. `install`, `bundle` and `doctor` take the same ones.
import { statSync } from 'node:fs';
import { Argument, type Command, InvalidArgumentError, Option } from 'commander';
import { absolutePath } from '../bridge/paths.ts';
import { parseOrigin, parseSite } from '../bridge/site.ts';
import { messageOf } from '../protocol/failure.ts';
import { defaultPorts, limits } from '../protocol/limits.ts';

export interface BridgeFlags {
  origin?: string[];
  allowDir?: string[];
  port?: number;
  relay?: boolean;
  maxResult?: number;
}

/** Makes commander name the flag that a parser's error is about. */
export function checked<Value>(parser: (text: string) => Value): (text: string) => Value {
  return (text) => {
    try {
      return parser(text);
    } catch (error) {
      throw new InvalidArgumentError(messageOf(error));
    }
  };
}

export const repeated =
  <Value>(parser: (text: string) => Value) =>
  (text: string, earlier: Value[] = []) => [...earlier, checked(parser)(text)];

export const integer = (min: number, max: number) => (text: string) => {
  const digits = text.trim().replace(/[,_](?=\d{3})/g, '');
  if (/^\d+$/.test(digits) && Number(digits) >= min && Number(digits) <= max) return Number(digits);
  throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
};

export const portNumber = integer(1, 65535);

function folder(text: string): string {
  // An unset shell variable must not come to mean the working directory.
  if (!/[^\s"']/.test(text)) throw new Error('Name a folder.');
  const path = absolutePath(text);
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return path;
  throw new Error(`There is no folder at ${path}. Create it, or correct the path.`);
}

/** A bundle's form leaves its placeholder where no folder was picked. */
export const formFolders = (text: string, earlier: string[] = []): string[] =>
  /^(\$\{user_config\..*\})?$/.test(text) ? earlier : repeated(folder)(text, earlier);

export const siteArgument = (): Argument =>
  new Argument('<site>', "the app's address, such as notes.example").argParser(checked(parseSite));

export const folderOption = (): Option =>
  new Option(
    '--allow-dir <dir>',
    'let files move to and from this folder; repeatable, and exports go to the first',
  ).argParser(repeated(folder));

export function withBridgeFlags(command: Command): Command {
  const conflict = (other: boolean) => () => {
    if (command.opts().relay === other) command.error('error: choose one of --relay and --no-relay');
  };
  return command
    .addArgument(siteArgument())
    .on('option:relay', conflict(false))
    .on('option:no-relay', conflict(true))
    .option('--origin <url>', 'also accept tabs from this origin; repeatable', repeated(parseOrigin))
    .option(
      '--port <n>',
      `use this port only (default: the app's own, or ${defaultPorts[0]}-${defaultPorts.at(-1)})`,
      portNumber,
    )
    .option('--relay', "use the app's relay only, and open no port")
    .option('--no-relay', 'use the direct path only')
    .option(
      '--max-result <bytes>',
      `the largest reply (default: ${limits.resultBytes})`,
      integer(limits.minResultBytes, limits.maxResultBytes),
    )
    .hook('preAction', (_, acting) => {
      // The root command's hooks also run for `serve`, whose --port and relay are another matter.
      if (acting !== command) return;
      const { relay, port } = acting.opts<BridgeFlags>();
      if (relay && port) acting.error('error: --relay opens no port, so leave out --port');
    });
}

export const pathsOf = ({ relay }: BridgeFlags) =>
  relay === undefined ? 'both' : relay ? 'relay' : 'direct';

/** The command line that starts a bridge with these flags, from any working directory. */
export function bridgeArguments(site: URL, flags: BridgeFlags): string[] {
  const each = (flag: string, values: unknown) =>
    [values ?? []].flat().flatMap((value) => [flag, String(value)]);
  return [
    site.href,
    ...each('--origin', flags.origin),
    ...each('--allow-dir', flags.allowDir),
    ...each('--port', flags.port),
    ...{ both: [], relay: ['--relay'], direct: ['--no-relay'] }[pathsOf(flags)],
    ...each('--max-result', flags.maxResult),
  ];
}
