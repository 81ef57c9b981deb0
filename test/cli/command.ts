import { execFile } from 'node:child_process';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { onTestFinished } from 'vitest';
import { listening, scratch } from '../support/scratch.ts';

export const repository = fileURLToPath(new URL('../..', import.meta.url));

/** A person's computer: a home folder with these files, and the built command to run in it. */
export function computer(files = {}, variables = {}) {
  const home = scratch(files);
  const env = { PATH: process.env.PATH, HOME: home, USERPROFILE: home, ...variables };
  const run = (args: string[], script = join(repository, 'dist/node/cli.js')) =>
    new Promise<{ status: number; stdout: string; stderr: string }>((resolve) => {
      const child = execFile(process.execPath, [script, ...args], { cwd: home, env }, (_, stdout, stderr) =>
        resolve({ status: child.exitCode, stdout, stderr }),
      );
      child.stdin.end();
    });
  return { home, env, run };
}

const noteTool = { name: 'note_add', description: 'Add a note.', effect: 'write', input: {} };

/** The address of a site that serves nothing but a manifest. */
export async function siteWith(manifest = {}): Promise<string> {
  const body = JSON.stringify({ format: 1, name: 'Notes', tools: [noteTool], ...manifest });
  return `http://127.0.0.1:${await listening(createServer((_, reply) => reply.end(body)))}/`;
}

/** Starts a server as a client would from its configuration, and lists its tools. */
export async function toolsOf(entry: { command: string; args: string[]; env?: object }): Promise<string[]> {
  const client = new Client({ name: 'test', version: '1' });
  onTestFinished(() => client.close());
  await client.connect(new StdioClientTransport(entry));
  return (await client.listTools()).tools.map(({ name }) => name);
}
