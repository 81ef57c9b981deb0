import { writeFileSync } from 'node:fs';
import { beforeEach, expect, test, vi } from 'vitest';
import { startServerSession } from '../../src/bridge/account.ts';
import { privatePath, siteFileName } from '../../src/bridge/home.ts';
import { saveKey } from '../../src/bridge/key.ts';
import { drawKey } from '../../src/protocol/key-api.ts';
import { scratchHome, setEnv } from '../support/scratch.ts';
import { listen, offerOf, startNode, watch } from './harness.ts';

beforeEach(() => {
  scratchHome();
  setEnv({ TABWIRE_KEY: '' });
});

const start = (url: string, relay = true) =>
  startServerSession({ site: new URL(url), server: new URL(`${url}/tabwire/`), agent: 'Agent', relay });

const failure = (code: string, detail = '') => ({ code, detail: expect.stringContaining(detail) });

async function withKey(options = {}) {
  const node = await startNode(options);
  await node.server.setAgentAccess('ada', true);
  const { key, id } = await node.server.keys.create({ account: 'ada', name: 'laptop', scopes: [] });
  vi.stubEnv('TABWIRE_KEY', key);
  return { ...node, key, keyId: id };
}

test('a session shares its pass with the account, reaches a tab by the relay, beats and ends', async () => {
  const node = await withKey();
  const session = await start(node.url);
  const sessions = async (route: string) => (await node.call(route, { user: 'ada' })).body.sessions;
  expect(await sessions('GET /account')).toMatchObject([{ id: session.id, pass: session.pass, relay: true }]);

  const line = await session.dialRelay?.({ opened: (pipe) => watch(pipe).send('hello'), ended() {} });
  line?.offer(offerOf(session.id));
  const tab = await node.dial({ user: 'ada' });
  await expect.poll(() => tab.offers).toHaveLength(1);
  const pipe = watch(tab.line.open(session.id));
  await expect.poll(() => pipe.frames).toEqual(['hello']);

  expect(await session.heartbeat({ tabs: 2, calls: 7 })).toBeUndefined();
  expect(await sessions('GET /account/settings')).toMatchObject([{ tabs: 2, calls: 7 }]);
  await session.end();
  expect(await sessions('GET /account')).toEqual([]);
});

test('there is no way to the relay when either side has it off', async () => {
  expect((await start((await withKey()).url, false)).dialRelay).toBeUndefined();
  expect((await start((await withKey({ relay: false })).url)).dialRelay).toBeUndefined();
});

test.each([
  ['key-invalid', (node: any) => node.server.keys.revoke({ account: 'ada', id: node.keyId })],
  ['access-off', (node: any) => node.server.setAgentAccess('ada', false)],
  ['session-ended', (node: any, id: string) => node.call(`DELETE /account/sessions/${id}`, { user: 'ada' })],
])('a heartbeat learns of %s', async (code, end) => {
  const node = await withKey();
  const session = await start(node.url);
  await end(node, session.id);
  expect(await session.heartbeat({ tabs: 0, calls: 0 })).toMatchObject({ code });
  await session.end();
});

test('neither an outage nor a rate limit ends a session', async () => {
  const node = await withKey({ quotas: { heartbeatsPerMinute: 1 } });
  const session = await start(node.url);
  const beat = () => session.heartbeat({ tabs: 0, calls: 0 });
  await expect(beat().then(beat).then(beat)).rejects.toMatchObject({ code: 'rate-limited' });
  await node.server.close();
  await expect(beat()).rejects.toMatchObject(failure('server-unreachable', '503'));
  node.http.close().closeAllConnections();
  await expect(beat()).rejects.toMatchObject({ code: 'server-unreachable' });
  await session.end();
});

test('each problem with a key is named, and a later login is picked up', async () => {
  const { url, key, server } = await withKey();
  const site = new URL(url);
  const tryWith = (text: string) => vi.stubEnv('TABWIRE_KEY', text) && start(url);
  await expect(tryWith('')).rejects.toMatchObject(failure('key-missing', url));
  await expect(tryWith(key.slice(0, -1))).rejects.toMatchObject(failure('key-invalid', 'not a whole key'));
  await expect(tryWith(drawKey(site))).rejects.toMatchObject(failure('key-invalid', 'from TABWIRE_KEY'));
  await expect(tryWith(` "${key}"\r\n`)).resolves.toBeDefined();

  writeFileSync(privatePath(siteFileName('key', site)), '{"form');
  await expect(tryWith('')).rejects.toMatchObject(failure('key-missing', 'cannot be read'));
  await saveKey(site, key);
  await expect(tryWith('')).resolves.toBeDefined();
  await server.setAgentAccess('ada', false);
  await expect(tryWith('')).rejects.toMatchObject({ code: 'access-off' });
});

test("another site's key is never sent", async () => {
  const asked = vi.fn();
  const { url } = await listen(asked);
  vi.stubEnv('TABWIRE_KEY', drawKey(new URL('https://other.example')));
  await expect(start(url)).rejects.toMatchObject(failure('key-invalid', 'was not sent'));
  expect(asked).not.toHaveBeenCalled();
});

test.each([
  [200, { 'content-type': 'text/html' }, '<html>', 'a web page'],
  [401, { 'content-type': 'text/html' }, '<html>'.repeat(100_000), 'a web page'],
  [401, { 'content-type': 'application/json' }, '{"error":"unauthorized"}', 'not as Tabwire does'],
  [307, { location: '/elsewhere' }, '', 'redirects are not followed'],
])('a foreign answer with status %i counts as an outage', async (status, headers, body, detail) => {
  const answer = vi.fn((_, response) => response.writeHead(status, headers).end(body));
  const { url } = await listen(answer);
  vi.stubEnv('TABWIRE_KEY', drawKey(new URL(url)));
  await expect(start(url)).rejects.toMatchObject(failure('server-unreachable', detail));
  expect(answer).toHaveBeenCalledOnce();
});
