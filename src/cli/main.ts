#!/usr/bin/env node
import { homedir } from 'node:os';
import { messageOf } from '../protocol/failure.ts';

function fail(message: string): never {
  console.error(`error: ${message}`);
  process.exit(1);
}

// env-paths asks this as it loads, so the rest of the command loads afterwards.
try {
  homedir();
} catch {
  fail('This user has no home folder. Set HOME to a folder of your own.');
}

const { program } = await import('./program.ts');
// Left to find the arguments itself, commander miscounts them in Claude Desktop's Electron.
await program.parseAsync(process.argv).catch((error) => fail(messageOf(error)));
