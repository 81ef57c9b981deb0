// The tabwire command. Each subcommand loads on use, so that none slows the bridge's start.
import { Command, Option } from 'commander';
import { runBridge } from '../bridge/bridge.ts';
import { absolutePath } from '../bridge/paths.ts';
import { parseOrigin } from '../bridge/site.ts';
import { limits } from '../protocol/limits.ts';
import { manifestPath } from '../protocol/manifest.ts';
import {
  type BridgeFlags,
  checked,
  folderOption,
  formFolders,
  integer,
  pathsOf,
  portNumber,
  repeated,
  siteArgument,
  withBridgeFlags,
} from './flags.ts';
import { clientNames, parseClient, parseServerName } from './install/names.ts';
import { version } from './package.ts';

export const program = new Command('tabwire')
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

program
  .command('login')
  .description('Get an API key for a site, by approving a code in any browser.')
  .addArgument(siteArgument())
  .option('--no-open', 'only print the address of the approval page')
  .action(async (site, flags) => (await import('./login.ts')).login(site, flags));

program
  .command('logout')
  .description('Revoke the key that login saved, and remove it from this computer.')
  .addArgument(siteArgument())
  .action(async (site) => (await import('./login.ts')).logout(site));

program
  .command('serve')
  .description('Run accounts and the relay beside an app that is not written for Node.')
  .addArgument(siteArgument())
  .requiredOption('--auth-url <url>', "the app's route that says who a cookie belongs to")
  .option('--origin <url>', 'another origin that serves the app; repeatable', repeated(parseOrigin))
  .option('--scope <name=wording>', 'a scope that keys can hold; repeatable', repeated(String))
  .option('--manifest <file>', 'publish the name, tools and ports that `tabwire manifest` wrote', file)
  .option('--sign-in <url>', "the app's sign-in page, in which {return} stands for the path to come back to")
  .option('--host <address>', 'the address to listen on', '127.0.0.1')
  .option('--port <n>', 'the port to listen on', integer(0, 65535), 8740)
  .addOption(
    new Option('--database <url>', 'a postgres:// URL or an SQLite file (default: tabwire.db)').env(
      'TABWIRE_DATABASE',
    ),
  )
  .addOption(new Option('--redis <url>', 'a redis:// URL, for several nodes').env('TABWIRE_REDIS'))
  .option('--no-relay', 'offer no relay')
  .option('--no-imports', 'download no URLs for agents')
  .action(async (site, flags) => (await import('./serve.ts')).serve(site, flags));
