#!/usr/bin/env node
// The tabwire command. Each subcommand loads on use, so that none slows the bridge's start.
import { Command } from 'commander';
import { runBridge } from '../bridge/bridge.ts';
import { messageOf } from '../protocol/failure.ts';
import { limits } from '../protocol/limits.ts';
import { type BridgeFlags, pathsOf, withBridgeFlags } from './flags.ts';
import { version } from './package.ts';

const program = new Command('tabwire')
  .description("Run an MCP server on stdio that gives an agent the tools of a web app's open tab.")
  .version(version)
  .enablePositionalOptions()
  .showHelpAfterError('Add --help for usage.');

withBridgeFlags(program).action(async (site: URL, flags: BridgeFlags) => {
  await runBridge({
    site,
    origins: flags.origin ?? [],
    folders: flags.allowDir ?? [],
    port: flags.port,
    paths: pathsOf(flags),
    maxResult: flags.maxResult ?? limits.resultBytes,
    version,
  });
});

try {
  await program.parseAsync();
} catch (error) {
  console.error(`error: ${messageOf(error)}`);
  process.exit(1);
}
