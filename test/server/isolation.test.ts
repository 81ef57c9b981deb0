import { expect, test } from 'vitest';
import { connect, offerOf, startNode, watch } from './harness.ts';

async function twoAccounts() {
  const node = await startNode();
  const [ada, eve] = [await node.session('ada'), await node.session('eve')];
  const untouched = async () => {
    const { body } = await node.call('GET /account/settings', { user: 'ada' });
    expect(body).toMatchObject({
      access: true,
      keys: [{ id: ada.keyId }],
      sessions: [{ id: ada.id, calls: 0 }],
    });
  };
  return { node, ada, eve, untouched };
}

test("no route shows or changes another account's keys or sessions", async () => {
  const { node, ada, eve, untouched } = await twoAccounts();
  const [cookie, key] = [{ user: 'eve' }, { key: eve.key }];
  for (const route of ['GET /account', 'GET /account/settings']) {
    const text = JSON.stringify((await node.call(`${route}?account=ada`, cookie)).body);
    expect(text).toContain(eve.id);
    for (const secret of [ada.id, ada.pass, ada.keyId]) expect(text).not.toContain(secret);
  }
  const attempts = [
    [`DELETE /account/sessions/${ada.id}`, cookie, 404],
    [`DELETE /account/keys/${ada.keyId}`, cookie, 404],
    ['POST /account/imports', { ...cookie, body: { session: ada.id, url: node.url } }, 403],
    [`PUT /sessions/${ada.id}`, { ...key, body: { tabs: 9, calls: 9 } }, 404],
    [`DELETE /sessions/${ada.id}`, key, 404],
    ['POST /account/keys', { ...cookie, body: { account: 'ada', name: 'mine', scopes: [] } }, 200],
    ['POST /sessions', { ...key, body: { account: 'ada', agent: 'x', relay: true } }, 200],
    ['PUT /account/access', { ...cookie, body: { account: 'ada', access: false } }, 204],
  ] as const;
  for (const [route, as, status] of attempts) expect((await node.call(route, as)).status, route).toBe(status);
  expect(await node.server.keys.revoke({ account: 'eve', id: ada.keyId })).toBe(false);
  await untouched();
});

test('a key has no say over the account, or over the sessions of its other keys', async () => {
  const { node, ada, untouched } = await twoAccounts();
  const { key, id } = await node.server.keys.create({ account: 'ada', name: 'other', scopes: [] });
  const as = { key, headers: { origin: node.site } };
  expect((await node.call('GET /account', as)).status).toBe(401);
  expect((await node.call('POST /account/keys', { ...as, body: { name: 'more', scopes: [] } })).status).toBe(
    401,
  );
  expect((await node.call(`DELETE /sessions/${ada.id}`, as)).status).toBe(404);
  await expect(node.dial(as, `?session=${ada.id}`)).rejects.toThrow('404');
  await expect(node.dial(as)).rejects.toThrow('401 signed-out');
  await node.server.keys.revoke({ account: 'ada', id });
  await untouched();
});

test("the relay neither shows, opens nor hands over another account's session", async () => {
  const { node, ada, eve } = await twoAccounts();
  const [tab, bridge] = [await node.dial({ user: 'ada' }), await node.bridge(ada)];
  const [eveTab, eveBridge] = [await node.dial({ user: 'eve' }), await node.bridge(eve)];
  await connect(eveTab, eveBridge, eve.id);
  expect(eveTab.offers).toEqual([offerOf(eve.id)]);

  const pipe = watch(eveTab.line.open(ada.id));
  await expect.poll(() => pipe.closed).toBe(true);
  await expect(node.dial({ key: eve.key }, `?session=${ada.id}`)).rejects.toThrow('404');
  await expect(node.dial({ user: 'ada' }, `?session=${ada.id}`)).rejects.toThrow('401 key-invalid');
  eveBridge.line.offer(offerOf(ada.id));
  await expect.poll(() => eveBridge.ended).toBe(true);

  expect(bridge.pipes).toEqual([]);
  await connect(tab, bridge, ada.id);
});

test('a cookie changes nothing and opens nothing without the exact origin', async () => {
  const { node, ada, untouched } = await twoAccounts();
  const writes = [
    'PUT /account/access',
    'POST /account/keys',
    `DELETE /account/keys/${ada.keyId}`,
    `DELETE /account/sessions/${ada.id}`,
    'POST /account/imports',
    'POST /login',
  ];
  const origins = ['null', 'https://other.example', `${node.site}.other.example`, node.site.slice(0, -1)];
  for (const origin of [undefined, ...origins]) {
    const headers = { cookie: 'user=ada', ...(origin && { origin }) };
    const body = { access: false, name: 'x', scopes: [] };
    for (const route of writes) {
      expect((await node.call(route, { headers, body })).body.error, route).toBe('wrong-origin');
    }
    await expect(node.dial({ headers })).rejects.toThrow('403 wrong-origin');
    const read = await node.call('GET /account', { headers });
    expect(read.status).toBe(origin ? 403 : 200);
    expect(read.headers.get('cache-control')).toBe('no-store');
    expect(read.headers.has('access-control-allow-origin')).toBe(false);
  }
  await untouched();
});

test('people whose ids are missing do not share an account', async () => {
  const node = await startNode({ authenticate: () => ({ userId: 'ada' }) as any });
  expect((await node.call('GET /account')).status).toBe(503);
  expect(node.events).toMatchObject([{ type: 'error', message: expect.stringContaining('{ id, name }') }]);
});
