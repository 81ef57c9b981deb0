import { once } from 'node:events';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { limits } from '../../src/protocol/limits.ts';
import { scratch } from '../support/scratch.ts';
import { authenticate, connect, dump, manualClock, paired, startNode } from './harness.ts';

const ada = { user: 'ada' };

/** Lets one beat pass, and waits until the relay has heard these parties answer it. */
async function beat(clock: ReturnType<typeof manualClock>, ...parties: any[]) {
  const pinged = parties.map(({ webSocket }) => once(webSocket, 'ping'));
  await clock.advance(limits.relayBeatMs);
  await Promise.all(pinged);
  for (const { webSocket } of parties) {
    webSocket.ping();
    await once(webSocket, 'pong');
  }
}

test("frames pass unrecorded, and the bridge learns the tab's origin", async () => {
  const database = join(scratch(), 'tabwire.db');
  const { node, session, tab, bridge, near, far } = await paired({ database });
  near.send('MARKER');
  await expect.poll(() => far.frames).toContain('MARKER');
  expect(far.origin).toBe(node.site);
  expect(node.server.metrics()).toMatchObject({ tabs: 1, bridges: 1, frames: 5 });

  tab.line.closed();
  bridge.line.closed();
  await expect.poll(node.server.metrics).toMatchObject({ tabs: 0, bridges: 0 });
  expect(await dump(database)).not.toContain('MARKER');
  const log = JSON.stringify(node.events);
  expect(log).toContain('relay-left');
  for (const secret of ['MARKER', session.key, session.pass]) expect(log).not.toContain(secret);
});

test('each refusal of a socket has its own reason', async () => {
  const node = await startNode({ quotas: { relayTabs: 1 } });
  await expect(node.dial({ headers: { origin: node.site } })).rejects.toThrow('401 signed-out');
  await expect(node.dial(ada)).rejects.toThrow('403 access-off');
  const { key } = await node.session('ada');
  const direct = (await node.call('POST /sessions', { key, body: { agent: 'Agent', relay: false } })).body;
  await expect(node.dial({ key }, `?session=${direct.id}`)).rejects.toThrow('404');
  await expect(node.dial({ key: 'tw_wrong' }, `?session=${direct.id}`)).rejects.toThrow('401 key-invalid');
  await node.dial(ada);
  await expect(node.dial(ada)).rejects.toThrow('429 rate-limited');
});

test('with the relay off, tabs are told so and upgrades are left to the app', async () => {
  const node = await startNode({ relay: false });
  await node.session('ada');
  expect((await node.call('GET /account', ada)).body.relay).toBeNull();
  await expect(node.dial(ada)).rejects.toThrow('socket hang up');
});

const revocations = [
  ['revoking the key', (node: any, { keyId }: any) => node.call(`DELETE /account/keys/${keyId}`, ada)],
  ['ending the session', (node: any, { id }: any) => node.call(`DELETE /account/sessions/${id}`, ada)],
  ['turning access off', (node: any) => node.server.setAgentAccess('ada', false)],
  ['deleting the account', (node: any) => node.server.deleteAccount('ada')],
] as const;

test.each(revocations)('%s cuts off at once a bridge that does not cooperate', async (_, revoke) => {
  const { node, session, bridge, near, far } = await paired();
  bridge.webSocket.pause();
  await revoke(node, session);
  expect(node.server.metrics().bridges).toBe(0);
  far.send('too late');
  await expect.poll(() => near.closed).toBe(true);
  expect(near.frames).toEqual(['pong']);
  await expect(node.bridge(session)).rejects.toThrow(/^40/);
});

test.each(revocations)('%s in another process closes the socket, without Redis', async (_, revoke) => {
  const database = join(scratch(), 'tabwire.db');
  const { node, clock, session, bridge, near } = await paired({ database });
  await revoke(await startNode({ site: node.site, database }, clock), session);
  await clock.advance(limits.relayReviewMs);
  await expect.poll(() => bridge.ended && near.closed).toBe(true);
});

test("a tab's socket outlives an outage of the app, but not signing out", async () => {
  const check = vi.fn(authenticate);
  const { clock, tab, bridge } = await paired({ authenticate: check });
  const beats = limits.relaySignInMs / limits.relayBeatMs;
  check.mockClear().mockRejectedValue(new Error('down'));
  for (let count = 1; count < 2 * beats; count++) await beat(clock, tab, bridge);
  expect(check).toHaveBeenCalledOnce();
  check.mockReturnValue(null);
  await beat(clock, bridge);
  await expect.poll(() => tab.ended).toBe(true);
});

test('every party is promised beats, and one that goes silent is dropped', async () => {
  const { node, clock, tab, bridge } = await paired();
  const dead = await node.dial({ ...ada, autoPong: false });
  const heard: string[] = [];
  tab.webSocket.on('message', (data) => heard.push(String(data)));
  await beat(clock, tab, bridge);
  await beat(clock, tab, bridge);
  await expect.poll(() => dead.ended).toBe(true);
  expect(heard).toContain(JSON.stringify({ t: 'beat', within: 2 * limits.relayBeatMs }));
  expect([tab.ended, bridge.ended]).toEqual([false, false]);
});

test('an upgrade that the app never rules on is dropped', async () => {
  const clock = manualClock();
  const hanging = vi.fn(() => new Promise<null>(() => {}));
  const refused = expect((await startNode({ authenticate: hanging }, clock)).dial(ada)).rejects.toThrow();
  await expect.poll(() => hanging).toHaveBeenCalled();
  await clock.advance(limits.handshakeMs);
  await refused;
});

test("a bridge's new socket replaces its old one", async () => {
  const { node, session, tab, bridge, near } = await paired();
  const next = await node.bridge(session);
  await expect.poll(() => bridge.ended && near.closed).toBe(true);
  await connect(tab, next, session.id);
});

test.each([
  ['a frame over the limit', new Uint8Array(limits.frameBytes + 1)],
  ['a control message over the limit', '{"t":"close","pipe":1}'.padEnd(limits.controlBytes + 1)],
  ['text that is no message', 'hello'],
])('%s ends only the socket that sent it', async (_, frame) => {
  const { node, session, tab, bridge } = await paired();
  const rude = await node.dial(ada);
  rude.webSocket.send(frame);
  await expect.poll(() => rude.ended).toBe(true);
  await connect(tab, bridge, session.id);
});
