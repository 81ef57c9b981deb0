// A real MCP client with a real bridge process behind it.
import { randomUUID } from 'node:crypto';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as Client1 } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as StdioClientTransport1 } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished } from 'vitest';
import type { Site } from './site.ts';

export const cli = fileURLToPath(new URL('../../dist/node/cli.js', import.meta.url));

export interface AgentOptions {
  name?: string;
  client?: 'legacy' | 'modern' | 'sdk-1';
  args?: string[];
  env?: Record<string, string>;
  /** By default a site with accounts gets a new key of ada's, with every scope. */
  key?: string;
  /** The bridge's script, if not this checkout's. */
  script?: string;
  /** Lets the test call `skip`. */
  skipsTime?: boolean;
}

export const textOf = (result: any): string => result.content[0]?.text;

/** `site` may also be any `{ url, home }`, for an app that is not the fixture. */
export async function startAgent(
  site: Pick<Site, 'url' | 'home'> & Partial<Site>,
  options: AgentOptions = {},
) {
  const { name = 'Test Agent', client: kind = 'legacy', args = [], script = cli } = options;
  const key = options.key ?? (site.server && (await site.key?.())?.key);
  const relayed = site.setup === 'relay' || site.setup === 'two-nodes';
  const skipFile = join(site.home, randomUUID());
  const skipping = options.skipsTime && {
    NODE_OPTIONS: `--import=${new URL('skip-time.js', import.meta.url)}`,
    SKIP_TIME_FILE: skipFile,
  };
  const transport = new (kind === 'sdk-1' ? StdioClientTransport1 : StdioClientTransport)({
    command: process.execPath,
    args: [script, site.url, ...(relayed ? ['--relay'] : []), ...args],
    env: { TABWIRE_HOME: site.home, ...(key && { TABWIRE_KEY: key }), ...skipping, ...options.env },
    stderr: 'pipe',
  });
  const info = { name, version: '1.0.0' };
  const client: any =
    kind === 'sdk-1'
      ? new Client1(info)
      : new Client(info, kind === 'modern' ? { versionNegotiation: { mode: 'auto' } } : {});

  const agent = {
    client,
    name,
    pid: 0,
    stderr: '',
    listChanges: 0,
    /** The whole result. `request` takes `signal` and `onprogress`. */
    raw(tool: string, toolArguments: object = {}, request: object = {}): Promise<any> {
      const params = { name: tool, arguments: toolArguments };
      return kind === 'sdk-1'
        ? client.callTool(params, undefined, request)
        : client.callTool(params, request);
    },
    /** The first text of a result that must not be an error. */
    async call(tool: string, toolArguments: object = {}, request: object = {}): Promise<string> {
      const result = await agent.raw(tool, toolArguments, request);
      if (result.isError) throw new Error(textOf(result));
      return textOf(result);
    },
    json: async (tool: string, toolArguments: object = {}) =>
      JSON.parse(await agent.call(tool, toolArguments)),
    /** The text of a result that must be an error. */
    async error(tool: string, toolArguments: object = {}): Promise<string> {
      const result = await agent.raw(tool, toolArguments);
      if (!result.isError) throw new Error(`Expected an error, but got ${JSON.stringify(result)}`);
      return textOf(result);
    },
    code: async (): Promise<string> => (await agent.json('session_connect')).code,
    tabs: async (): Promise<any[]> => (await agent.json('session_list_tabs')).tabs,
    toolNames: async (): Promise<string[]> => (await client.listTools()).tools.map((tool: any) => tool.name),
    signal: (signal: NodeJS.Signals) => process.kill(agent.pid, signal),
    /** Moves the bridge's clocks on. */
    async skip(ms: number) {
      writeFileSync(skipFile, String(ms));
      agent.signal('SIGUSR2');
      await expect.poll(() => existsSync(skipFile)).toBe(false);
    },
  };
  client.fallbackNotificationHandler = async ({ method }: any) => {
    if (method === 'notifications/tools/list_changed') agent.listChanges++;
  };
  transport.stderr?.on('data', (chunk) => {
    agent.stderr += chunk;
  });
  onTestFinished(async () => {
    if (transport.pid) agent.signal('SIGCONT');
    await client.close();
  });
  await client.connect(transport);
  agent.pid = transport.pid as number;
  if (kind === 'modern') await client.listen({ toolsListChanged: true });
  return agent;
}

export type Agent = Awaited<ReturnType<typeof startAgent>>;
