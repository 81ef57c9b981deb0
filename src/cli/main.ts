#!/usr/bin/env node
// The tabwire command. Each subcommand loads on use, so that none slows the bridge's start.
import { Command, Option } from 'commander';
import { runBridge } from '../bridge/bridge.ts';
import { absolutePath } from '../bridge/paths.ts';
import { messageOf } from '../protocol/failure.ts';
import { limits } from '../protocol/limits.ts';
import { manifestPath } from '../protocol/manifest.ts';
import {
  type BridgeFlags,
  checked,
  folderOption,
  formFolders,
  pathsOf,
  portNumber,
  repeated,
  withBridgeFlags,
} from './flags.ts';
import { clientNames, parseClient, parseServerName } from './install/names.ts';
import { version } from './package.ts';

const program = new Command('tabwire')
  .description("Run an MCP server on stdio that gives an agent the tools of a web app's open tab.")
  .version(version)
  .enablePositionalOptions()
  .showHelpAfterError('Add --help for usage.');

withBridgeFlags(program)
  .addOption(folderOption())
  .addOption(new Option('--form-folders [dirs...]').argParser(formFolders).hideHelp())
  .action(async (site: URL, flags: BridgeFlags & { formFolders?: string[] | true }) => {
    await runBridge({
      site,
      origins: flags.origin ?? [],
      folders: Array.isArray(flags.formFolders) ? flags.formFolders : (flags.allowDir ?? []),
      port: flags.port,
      paths: pathsOf(flags),
      maxResult: flags.maxResult ?? limits.resultBytes,
      version,
    });
  });

const file = (text: string) => absolutePath(text);

withBridgeFlags(program.command('install'))
  .addOption(folderOption())
  .description('Add the bridge to an MCP client, or remove it.')
  .option('--client <name>', `${clientNames.join(', ')}; repeatable (default: ask)`, repeated(parseClient))
  .option('--name <name>', "the entry's name (default: from the site)", checked(parseServerName))
  .option('--config <file>', "edit this file in place of the client's usual one", file)
  .option('--dry-run', 'show the change, and write nothing')
  .option('--remove', "take the site's entry out")
  .action(async (site, flags) => (await import('./install/index.ts')).install(site, flags));

withBridgeFlags(program.command('doctor'))
  .addOption(folderOption())
  .description("Check this computer's setup for a site.")
  .action(async (site, flags) => (await import('./doctor.ts')).doctor(site, flags));

withBridgeFlags(program.command('bundle'))
  .description('Write an .mcpb file that Claude Desktop installs without Node.')
  .option('--out <file>', 'where to write it (default: named after the site)', file)
  .action(async (site, flags) => (await import('./bundle.ts')).bundle(site, flags));

program
  .command('manifest')
  .description("Write a site's manifest from the tools that a module exports.")
  .argument('<module>', 'a JavaScript or TypeScript module that exports defineTool definitions', file)
  .option('--out <file>', 'where to write it', file, `public/${manifestPath}`)
  .option('--name <name>', "the app's name (default: the working directory's)")
  .option('--server <path>', 'where tabwire/server is mounted')
  .option('--connect <path>', 'the page on which to pair')
  .option('--port <n>', "one of the app's own ports; repeatable", repeated(portNumber))
  .option('--check', 'write nothing, and fail if the file is out of date')
  .action(async (module, flags) => {
    await (await import('./manifest.ts')).writeManifest(module, flags);
    // The app's module may have started timers.
    process.exit();
  });

try {
  // Left to find the arguments itself, commander miscounts them in Claude Desktop's Electron.
  await program.parseAsync(process.argv);
} catch (error) {
  console.error(`error: ${messageOf(error)}`);
  process.exit(1);
}
