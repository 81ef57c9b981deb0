// A bridge process with nothing between the test and its stdin and stdout.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { expect, onTestFinished } from 'vitest';
import { cli } from './agent.ts';
import type { Site } from './site.ts';

export const initialize = {
  protocolVersion: '2025-11-25',
  capabilities: {},
  clientInfo: { name: 'Raw', version: '1' },
};

const envelope = {
  'io.modelcontextprotocol/protocolVersion': '2026-07-28',
  'io.modelcontextprotocol/clientCapabilities': {},
};

export async function rawBridge(site: Pick<Site, 'url' | 'home'>, generation = 'legacy') {
  const child = spawn(process.execPath, [cli, site.url], {
    env: { TABWIRE_HOME: site.home },
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  child.stdin.on('error', () => {});
  const replies = new Map<unknown, any>();
  let lastId = 0;
  const _meta = generation === 'modern' ? envelope : undefined;
  const bridge = {
    child,
    /** Each line of stdout, which must be JSON. */
    messages: [] as any[],
    stderr: '',
    exit: once(child, 'exit').then(([code, signal]) => code ?? signal),
    send(method: string, params: object = {}): number {
      child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: ++lastId, method, params })}\n`);
      return lastId;
    },
    async reply(id: unknown) {
      await expect.poll(() => replies.has(id)).toBe(true);
      return replies.get(id);
    },
    ask: (method: string, params?: object) => bridge.reply(bridge.send(method, params)),
    call: async (name: string, toolArguments: object = {}): Promise<string> =>
      (await bridge.ask('tools/call', { name, arguments: toolArguments, _meta })).result.content[0].text,
  };
  createInterface(child.stdout).on('line', (line) => {
    const message = JSON.parse(line);
    bridge.messages.push(message);
    replies.set(message.id, message);
  });
  child.stderr.on('data', (chunk) => {
    bridge.stderr += chunk;
  });
  if (generation === 'modern') return bridge;
  await bridge.ask('initialize', initialize);
  child.stdin.write('{"jsonrpc":"2.0","method":"notifications/initialized"}\n');
  return bridge;
}
