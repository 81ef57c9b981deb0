// Options and requests that are wrong, or too big.
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import * as z from 'zod';
import { checkManifest } from '../../src/bridge/manifest.ts';
import { limits } from '../../src/protocol/limits.ts';
import { createTabwireServer } from '../../src/server/index.ts';
import { authenticate, scopes, startNode } from './harness.ts';

const tool = { name: 'note_add', description: 'Add a note.', effect: 'write', scope: 'notes:write' } as const;
const base = { site: 'https://notes.example', authenticate, scopes, database: ':memory:' };

test.each([
  [{ site: 'notes.example' }, /"site".*not a URL/],
  [{ site: 'http://notes.example' }, /"site".*https/],
  [{ authenticate: undefined }, /"authenticate"/],
  [{ relay: 'ws://relay.example' }, /"relay".*https/],
  [{ connect: 'https://other.example' }, /"connect"/],
  [{ ports: [70000] }, /"ports"/],
  [{ path: '/' }, /"path"/],
  [{ tools: [tool, tool] }, /two tools are named "note_add"/],
  [{ tools: [tool], scopes: {} }, /add "notes:write"/],
  [{ imports: { alsoAllow: ['10.0.0.1'] } }, /"imports".*range/],
  [{ quotas: { key: 5 } }, /"quotas"/],
  [
    { database: 'mysql://user:secret@127.0.0.1/app' },
    /"database": give a postgres:\/\/ URL or a file path\.$/,
  ],
  [{ redis: 'localhost' }, /"redis"/],
])('%j is refused at the start', async (options: any, message) => {
  await expect(createTabwireServer({ ...base, ...options })).rejects.toThrow(message);
});

test('fetch alone serves a site under a path, with a manifest that bridges accept', async () => {
  const site = new URL('https://notes.example/app/');
  const tools = [{ ...tool, input: z.object({ text: z.string() }) }];
  const server = await createTabwireServer({
    ...base,
    site,
    tools,
    name: 'Notes',
    connect: 'edit',
    ports: [5000],
  });
  onTestFinished(() => server.close());
  const get = async (path: string) =>
    (await server.fetch(new Request(new URL(path, site), { headers: { cookie: 'user=ada' } }))).json();

  expect(checkManifest(site, await get('.well-known/tabwire.json'))).toMatchObject({
    name: 'Notes',
    ports: [5000],
    server: new URL('tabwire/', site),
    connect: new URL('edit', site),
    tools: [{ ...tool, input: { required: ['text'] } }],
  });
  expect(await get('tabwire/account')).toMatchObject({
    relay: '/app/tabwire/relay',
    scopes,
  });
  expect(await get('/tabwire/account')).toMatchObject({ error: 'not-found' });
});

test('a body is read up to its limit and no further, whether or not it states its length', async () => {
  const node = await startNode();
  const put = (size: number) =>
    node.call('PUT /account/access', { user: 'ada', body: '{"access":true}'.padEnd(size) });
  expect((await put(limits.requestBytes)).status).toBe(204);
  expect((await put(limits.requestBytes + 1)).body.error).toBe('too-large');

  const body = new ReadableStream({ pull: (stream) => stream.enqueue(new Uint8Array(1024)) });
  const endless = new Request(`${node.url}/tabwire/login/claim`, {
    method: 'POST',
    body,
    duplex: 'half',
  } as any);
  expect((await node.server.fetch(endless)).status).toBe(413);
});

test.each([
  [{ name: ' ', scopes: [] }, '"name"'],
  [{ name: 'x'.repeat(65), scopes: [] }, '"name"'],
  [{ name: 'k', scopes: ['constructor'] }, 'no scope "constructor"'],
  ['{"name":', 'JSON object'],
  ['['.repeat(8000) + ']'.repeat(8000), 'JSON object'],
])('a bad request for a key names its fault (%#)', async (body, detail) => {
  const reply = await (await startNode()).call('POST /account/keys', { user: 'ada', body });
  expect(reply.body).toEqual({ error: 'invalid-input', detail: expect.stringContaining(detail) });
});

test('no body or id makes a route fail', async () => {
  const node = await startNode();
  const { key, id } = await node.session('ada');
  const text = fc.string({ unit: 'binary' });
  const value = fc.oneof(fc.jsonValue(), text, fc.boolean(), fc.maxSafeInteger(), fc.constant([]));
  const fields = ['name', 'scopes', 'agent', 'relay', 'tabs', 'calls', 'secret', 'session'];
  const body = fc.oneof(text, fc.record(Object.fromEntries(fields.map((field) => [field, value]))));
  const route = fc.oneof(
    fc.constantFrom('POST /account/keys', 'POST /account/imports', 'POST /sessions', 'POST /login/claim'),
    fc.constantFrom('POST /login', `PUT /sessions/${id}`),
    text.map((part) => `DELETE /account/keys/${encodeURIComponent(part)}%`),
  );
  const property = fc.asyncProperty(route, body, async (route, body) => {
    expect((await node.call(route, { user: 'ada', key, body })).status).toBeLessThan(500);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test("a fault in the app's sign-in check is an outage, and its message stays in the log", async () => {
  const node = await startNode({ authenticate: () => Promise.reject(new Error('pool exhausted')) });
  const { status, body } = await node.call('GET /account');
  expect([status, body.error]).toEqual([503, 'unavailable']);
  expect(body.detail).not.toContain('pool');
  expect(node.events).toEqual([{ type: 'error', during: 'request', message: 'pool exhausted' }]);
});

test('a hook that fails stops no revocation', async () => {
  const logged = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => logged.mockRestore());
  const node = await startNode({ onEvent: () => Promise.reject(new Error('log is full')) });
  const session = await node.session('ada');
  const bridge = await node.bridge(session);
  expect((await node.call('DELETE /key', { key: session.key })).status).toBe(204);
  await expect.poll(() => bridge.ended).toBe(true);
  expect(logged).toHaveBeenCalled();
});

test("through Node's handler, `authenticate` gets a request that other libraries accept", async () => {
  const node = await startNode({
    authenticate: (request) => ({
      id: new Request(request).headers.get('cookie'),
      name: request.clone().method,
    }),
  });
  expect((await node.call('GET /account', { user: 'ada' })).body.account).toEqual({
    id: 'user=ada',
    name: 'GET',
  });
});
