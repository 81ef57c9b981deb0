// The built command as a process whose output can be watched: `serve` and `login` both run for a while.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished } from 'vitest';
import { cli } from '../support/agent.ts';

export function runCommand(args: string[], env: Record<string, string> = {}) {
  const child = spawn(process.execPath, [cli, ...args], { env });
  const command = { child, output: '', status: once(child, 'close').then(([status]) => status) };
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text) => {
      command.output += text;
    });
  }
  onTestFinished(() => void child.kill('SIGKILL'));
  return command;
}

export async function startSidecar(site: string, flags: string[]) {
  const command = runCommand(['serve', site, '--port', '0', ...flags]);
  await expect.poll(() => command.output).toContain('"listening"');
  const port = Number(/"port":(\d+)/.exec(command.output)[1]);
  return Object.assign(command, { port, url: `http://127.0.0.1:${port}` });
}
