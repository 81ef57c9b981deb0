import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { connect } from 'node:net';
import { expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { Hub } from '../../src/bridge/loopback/hub.ts';
import { Loopback } from '../../src/bridge/loopback/loopback.ts';
import { limits } from '../../src/protocol/limits.ts';
import { startAgent } from '../support/agent.ts';
import { freePorts, listens } from '../support/ports.ts';
import { listening, scratch, scratchHome } from '../support/scratch.ts';
import { startSite } from '../support/site.ts';
import { virtualTime } from '../support/virtual-time.ts';

const upgrade = {
  connection: 'Upgrade',
  upgrade: 'websocket',
  'sec-websocket-version': 13,
  'sec-websocket-key': btoa('0123456789abcdef'),
};

const statusOf = (port: number, path: string, headers: object) =>
  new Promise((resolve, reject) => {
    const answered = (response: any) => {
      resolve(response.statusCode);
      response.socket.destroy();
    };
    request({ host: '127.0.0.1', port, path, headers }, answered)
      .on('upgrade', answered)
      .on('error', reject)
      .end();
  });

/** The agents that a tab of this origin is shown on this port. */
async function agentsOn(port: number, origin: string): Promise<string[]> {
  const socket = new WebSocket(`ws://127.0.0.1:${port}/tab`, { origin });
  const [data] = await once(socket, 'message');
  socket.terminate();
  return JSON.parse(data).offers.map((offer: any) => offer.agent);
}

test('only the exact origins and host are let in, by request and by upgrade', async () => {
  const site = await startSite();
  const [port] = site.ports;
  await (await startAgent(site, { args: ['--origin', 'https://beta.notes.example'] })).code();
  expect(await listens(port, '127.0.0.2')).toBe(false);

  const both = (headers: object) =>
    Promise.all([statusOf(port, '/', headers), statusOf(port, '/tab', { ...headers, ...upgrade })]);
  for (const origin of [site.url, 'https://beta.notes.example'])
    expect(await both({ origin })).toEqual([204, 101]);

  const origins = [
    'null',
    `${site.url}/`,
    `${site.url}0`,
    site.url.replace('127.0.0.1', 'localhost'),
    'http://beta.notes.example',
    'https://beta.notes.example.other.example',
    'https://notes.example',
  ];
  const hosts = [`localhost:${port}`, `rebound.example:${port}`, '127.0.0.1'];
  for (const headers of [
    {},
    ...origins.map((origin) => ({ origin })),
    ...hosts.map((host) => ({ origin: site.url, host })),
  ]) {
    expect(await both(headers), JSON.stringify(headers)).toEqual([403, 403]);
  }
  expect(await statusOf(port, '/bridge', { origin: site.url, ...upgrade })).toBe(403);
});

test('a port whose holder fails the check is skipped, and its holder is left running', async () => {
  const web = createServer((_, response) => response.end('another program'));
  const poser = createServer();
  const heard: string[] = [];
  new WebSocketServer({ server: poser }).on('connection', (socket) =>
    socket.on('message', (data) => {
      heard.push(String(data));
      socket.send(JSON.stringify({ nonce: '0'.repeat(32), proof: '0'.repeat(64) }));
    }),
  );
  const taken = [await listening(web), await listening(poser)];
  const free = await freePorts(2);
  const site = await startSite({ ports: [...taken, ...free] });

  await (await startAgent({ ...site, home: scratch() }, { name: 'Other user' })).code();
  await (await startAgent(site)).code();
  expect([await agentsOn(free[0], site.url), await agentsOn(free[1], site.url)]).toEqual([
    ['Other user'],
    ['Test Agent'],
  ]);
  expect(heard.map((line) => Object.keys(JSON.parse(line)))).toEqual([['nonce'], ['nonce']]);
  expect(await Promise.all(taken.map((port) => listens(port)))).toEqual([true, true]);
});

test('--port pins one port, and with none usable the bridge says why or takes the relay', async () => {
  const taken = await listening(createServer((_, response) => response.end()));
  const args = ['--port', String(taken)];
  const plain = await startSite();
  expect(await (await startAgent(plain, { args })).error('session_connect')).toMatch(
    new RegExp(`^no-port.*${taken} is held by a program.*doctor`, 's'),
  );
  expect(await listens(plain.ports[0])).toBe(false);

  const relayed = await startAgent(await startSite({ setup: 'accounts' }), { args });
  expect(await relayed.code()).toHaveLength(7);
  await expect.poll(() => relayed.stderr).toContain('Taking the relay');
});

test('a bridge whose home cannot be written takes a port of its own', async () => {
  const site = await startSite();
  const agent = await startAgent({ ...site, home: `${scratch({ file: '' })}/file/home` });
  await agent.code();
  expect(await agentsOn(site.ports[0], site.url)).toEqual(['Test Agent']);
  await expect.poll(() => agent.stderr).toContain('TABWIRE_HOME');
});

test('sockets that never finish a handshake are closed, and keep nobody out meanwhile', async () => {
  const site = await startSite();
  const [port] = site.ports;
  const agent = await startAgent(site, { skipsTime: true });
  await agent.code();
  const idle = [];
  onTestFinished(() => void idle.map((socket) => socket.destroy()));
  while (idle.length < limits.hubSockets + 20) {
    idle.push(
      connect(port, '127.0.0.1')
        .on('error', () => {})
        .resume(),
    );
    await once(idle.at(-1), 'connect');
  }
  const mute = new WebSocket(`ws://127.0.0.1:${port}/bridge`);
  const tab = new WebSocket(`ws://127.0.0.1:${port}/tab`, { origin: site.url });
  await Promise.all([once(mute, 'open'), once(tab, 'message')]);

  await agent.skip(limits.handshakeMs);
  await expect.poll(() => mute.readyState).toBe(WebSocket.CLOSED);
  await expect.poll(() => idle.every((socket) => socket.closed)).toBe(true);
  tab.ping();
  await once(tab, 'pong');
  tab.terminate();
});

test('a port that the system reserves, as Hyper-V does, is named and passed over', async () => {
  scratchHome();
  const refusal = Object.assign(new Error('listen EACCES'), { code: 'EACCES' });
  const listen = vi.spyOn(Hub, 'listen').mockRejectedValue(refusal);
  onTestFinished(() => listen.mockRestore());
  await expect(new Loopback([], virtualTime()).dial([1, 2], { ended() {} })).rejects.toMatchObject({
    code: 'no-port',
    detail: 'Port 1 is reserved or unusable (EACCES); 2 is reserved or unusable (EACCES).',
  });
});
