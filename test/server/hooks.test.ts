import { expect, test } from 'vitest';
import { connect, listen, offerOf, startNode } from './harness.ts';

test('no text that a bridge, a tab or a stranger sends reaches a hook or the metrics', async () => {
  const marker = 'MARKER';
  const node = await startNode({ imports: { alsoAllow: ['127.0.0.1/32'] }, quotas: { importsPerMinute: 2 } });
  const files = await listen(({ url }, response) =>
    response.writeHead(url.includes('gone') ? 404 : 200).end(marker),
  );
  const ada = { user: 'ada', headers: { 'user-agent': marker } };
  await node.call('PUT /account/access', { ...ada, body: { access: true } });
  const { key, id: keyId } = (
    await node.call('POST /account/keys', { ...ada, body: { name: marker, scopes: [] } })
  ).body;
  const { id, pass } = (await node.call('POST /sessions', { key, body: { agent: marker, relay: true } }))
    .body;
  await node.call(`PUT /sessions/${id}`, { key, body: { tabs: 1, calls: 1, note: marker } });

  const [tab, bridge] = [await node.dial(ada, `?${marker}`), await node.bridge({ id, key })];
  const { near, far } = await connect(tab, bridge, id);
  bridge.line.offer({ ...offerOf(id), agent: marker });
  near.send(marker);
  await expect.poll(() => far.frames).toContain(marker);
  tab.webSocket.send(marker);
  await expect.poll(() => tab.ended).toBe(true);
  for (const path of [marker, `gone/${marker}`, marker]) {
    await node.call('POST /account/imports', { ...ada, body: { session: id, url: `${files.url}/${path}` } });
  }
  await node.call('POST /account/keys', { ...ada, body: { name: 'k', scopes: [marker] } });
  await node.call('POST /login/claim', { body: marker });
  await node.call('GET /key', { key: marker });
  await node.call(`DELETE /sessions/${id}`, { key });
  await node.call(`DELETE /account/keys/${keyId}`, ada);

  expect([...new Set(node.events.map(({ type }) => type))].sort()).toEqual([
    'access-changed',
    'imported',
    'key-created',
    'key-revoked',
    'rate-limited',
    'refused',
    'relay-joined',
    'relay-left',
    'session-ended',
    'session-started',
  ]);
  const told = JSON.stringify([node.events, node.server.metrics()]);
  for (const secret of [marker, key, pass, files.url]) expect(told).not.toContain(secret);
});
