import { spawn, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { limits } from '../../src/protocol/limits.ts';
import { cli, startAgent } from '../support/agent.ts';
import { listens } from '../support/ports.ts';
import { initialize, rawBridge } from '../support/raw-bridge.ts';
import { scratch } from '../support/scratch.ts';
import { startSite } from '../support/site.ts';

test.each(['stdin', 'SIGINT', 'SIGTERM', 'SIGHUP'])(
  'a bridge with an open port exits on %s',
  async (cause) => {
    const bridge = await rawBridge(await startSite());
    await bridge.call('session_connect');
    if (cause === 'stdin') bridge.child.stdin.end();
    else bridge.child.kill(cause);
    expect(await bridge.exit).toBe(0);
  },
);

test('a bridge exits when its parent is killed, even though its stdin stays open', async () => {
  const site = await startSite();
  const launcher = `child_process.spawn(process.execPath, process.argv.slice(1), { stdio: 'inherit' })`;
  const parent = spawn(process.execPath, ['-e', launcher, cli, site.url], {
    env: { TABWIRE_HOME: site.home },
  });
  // Node closes its end of a child's stdin when the child exits, so another process holds it open.
  const holder = spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)'], {
    stdio: ['ignore', parent.stdin],
  });
  onTestFinished(() => void holder.kill());
  const write = (id: number, method: string, params: object) =>
    parent.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`);
  parent.stdin.resume();
  write(1, 'initialize', initialize);
  write(2, 'tools/call', { name: 'session_connect' });
  await expect.poll(() => listens(site.ports[0])).toBe(true);
  parent.kill('SIGKILL');
  await expect.poll(() => listens(site.ports[0])).toBe(false);
});

test.skipIf(process.getuid?.() !== 0)('a user with no home folder is told what to set', () => {
  // The user changes once Node is running, which may itself lie in a folder that only root can read.
  const asStranger = `const os = require('os'), real = os.homedir;
    os.homedir = () => { process.seteuid(54321); try { return real(); } finally { process.seteuid(0); } };
    require('module').syncBuiltinESMExports();
    import(url.pathToFileURL(process.argv[1]))`;
  const { status, stderr } = spawnSync(process.execPath, ['-e', asStranger, cli], { env: {} });
  expect([status, String(stderr)]).toEqual([1, expect.stringMatching(/^error: .*Set HOME/)]);
});

test('a bad line gets an error, with its id where that can be read, and the next line works', async () => {
  const bridge = await rawBridge(await startSite());
  const status = (id: unknown, padding = '') =>
    JSON.stringify({
      jsonrpc: '2.0',
      id,
      method: 'tools/call',
      params: { name: 'session_status', _meta: { padding } },
    });
  const padded = (id: string, bytes: number) => status(id, 'x'.repeat(bytes - status(id).length));
  const lines = ['', 'hello', '{"id":"cut","method":', '[1]', '{"id":"bare"}', `\ufeff${status('marked')}\r`];
  bridge.child.stdin.write(
    `${[...lines, padded('at', limits.lineBytes), padded('past', limits.lineBytes + 1)].join('\n')}\n`,
  );

  expect((await bridge.reply('cut')).error.message).toContain('not JSON');
  expect((await bridge.reply('bare')).error.code).toBe(-32600);
  expect((await bridge.reply('past')).error.message).toContain('pass large data as a file');
  for (const id of ['marked', 'at'])
    expect((await bridge.reply(id)).result.content[0].text).toContain('not-connected');
  expect((await bridge.ask('no/such')).error.code).toBe(-32601);
  expect((await bridge.ask('tools/call', { name: 'no_such' })).error.code).toBe(-32602);
  expect(await bridge.call('tool_wait', { handle: 7 })).toMatch(/^invalid-input.*of type string/);
  expect(bridge.messages.filter(({ id }) => id === null)).toHaveLength(2);
  expect(bridge.messages.every(({ jsonrpc }) => jsonrpc === '2.0')).toBe(true);
});

test('a burst of requests is answered whole and in order', async () => {
  const bridge = await rawBridge(await startSite());
  bridge.child.stdin.cork();
  const ids = Array.from({ length: 5000 }, () => bridge.send('ping'));
  bridge.child.stdin.uncork();
  await bridge.reply(ids.at(-1));
  expect(bridge.messages.slice(1).map(({ id }) => id)).toEqual(ids);
});

test('the fixed tools take under 4 KB, and the manifest’s tools are listed before any tab pairs', async () => {
  const tool = { name: 'note_add', description: 'Add a note.', effect: 'write', input: { type: 'object' } };
  const site = await startSite({ manifestTools: [tool] });
  const agent = await startAgent(site);
  const { tools } = await agent.client.listTools();
  expect(tools.at(-1)).toMatchObject({ name: 'note_add', inputSchema: { properties: { tab: {} } } });
  expect(JSON.stringify(tools.slice(0, -1)).length).toBeLessThan(4096);
  expect(await agent.error('note_add')).toMatch(/^not-attached.*session_connect/s);

  site.http.close();
  site.http.closeAllConnections();
  expect(await (await startAgent(site)).toolNames()).toContain('note_add');
});

test.skipIf(process.platform !== 'linux')(
  'session_connect opens the connect page when asked, without the code',
  async () => {
    const site = await startSite();
    const folder = scratch();
    writeFileSync(`${folder}/browser`, '#!/bin/sh\necho "$@" > "$OPENED"\n', { mode: 0o755 });
    const env = { PATH: `${folder}:${process.env.PATH}`, BROWSER: 'browser', OPENED: `${folder}/opened` };
    await (await startAgent(site, { env })).call('session_connect', { open: true });
    await expect.poll(() => readFileSync(env.OPENED, 'utf8')).toBe(`${site.url}/?agent=connect\n`);
  },
);
