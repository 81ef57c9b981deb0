import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { limits } from '../../src/protocol/limits.ts';
import { connect, manualClock, paired, startNode } from './harness.ts';

const ada = { user: 'ada' };
const chunk = new Uint8Array(limits.chunkBytes);
const sent = ({ webSocket }: any) => new Promise((resolve) => webSocket.ping('', true, resolve));

test('a slow reader loses its pipe at a bounded cost, and the bridge keeps its other tabs', async () => {
  const { node, session, tab, bridge, far } = await paired();
  const other = await connect(await node.dial(ada), bridge, session.id);
  tab.webSocket.pause();
  while (!far.closed) {
    far.pipe.send([chunk]);
    await sent(bridge);
    await new Promise(setImmediate);
  }
  expect(node.server.metrics().bytes).toBeLessThan(3 * limits.queueBytes);
  other.far.send('still here');
  await expect.poll(() => other.near.frames).toContain('still here');
});

test('past its allowance an account is slowed, loses nothing, and slows no other', async () => {
  const { node, clock, near, far } = await paired({ quotas: { relayBytesPerSecond: 2 * limits.chunkBytes } });
  for (let count = 0; count < 8; count++) near.pipe.send([chunk]);
  await expect.poll(() => far.frames.length).toBeGreaterThan(2);
  const bob = await node.session('bob');
  await connect(await node.dial({ user: 'bob' }), await node.bridge(bob), bob.id);
  expect(far.frames.length).toBeLessThan(5);
  await expect.poll(() => clock.advance(1000).then(() => far.frames.length)).toBe(9);
});

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

async function heldBytes(): Promise<number> {
  collectGarbage();
  // Buffers are freed a moment after they are found.
  await new Promise(setImmediate);
  collectGarbage();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

const unmetered = { quotas: { relayBytesPerSecond: Number.MAX_SAFE_INTEGER } };

/** Sends, and waits until the relay has read it. */
async function flush({ server }, send: () => number) {
  const goal = server.metrics().frames + send();
  await expect.poll(() => server.metrics().frames, { interval: 1 }).toBeGreaterThanOrEqual(goal);
}

/** More than the system's own buffers take, and less than the relay's. */
const backlog = Math.floor((0.75 * limits.queueBytes) / chunk.length);

const repeat = (times: number, action: () => unknown) => {
  for (let count = 0; count < times; count++) action();
  return times;
};

test.each([
  ['alone', 0, 200, 1000],
  ["between another tab's large ones", 32_000, 15, 100],
])('tiny frames for a slow reader cost bounded memory, %s', async (_, between, rounds, batch) => {
  const { node, session, tab, bridge, far } = await paired(unmetered);
  const other = await connect(await node.dial(ada), bridge, session.id);
  let received = 0;
  other.near.pipe.listen({ frame: () => received++, closed() {} });
  tab.webSocket.pause();
  const before = await heldBytes();
  await flush(node, () => repeat(backlog, () => far.pipe.send([chunk])));
  for (let round = 0; round < rounds && !far.closed; round++) {
    const send = () => {
      far.send('.');
      if (between) other.far.pipe.send([chunk.subarray(0, between)]);
    };
    await flush(node, () => repeat(batch, send) * (between ? 2 : 1));
    // Left behind, the other tab would be a slow reader too.
    if (between) await expect.poll(() => received, { interval: 1 }).toBe((round + 1) * batch);
  }
  expect((await heldBytes()) - before).toBeLessThan(2 * limits.queueBytes);
  expect(other.far.closed).toBe(false);
});

test("one account's slow readers are bounded together, and the slowest go first", async () => {
  const { node, clock, session, tab, bridge, near, far } = await paired(unmetered);
  const count = (2.5 * limits.relayQueueBytes) / limits.queueBytes;
  for (let made = 0; made < count; made++) {
    const slow = await node.dial(ada);
    const { far } = await connect(slow, bridge, session.id);
    slow.webSocket.pause();
    await flush(node, () => repeat(backlog, () => far.pipe.send([chunk])));
  }
  await clock.advance(1000);
  far.send('still here');
  await expect.poll(() => near.frames).toContain('still here');
  await expect.poll(() => node.server.metrics().tabs).toBeLessThanOrEqual(count);
  expect(tab.ended).toBe(false);
});

test.each([
  [
    'sessionsPerMinute',
    (node, { key }) => node.call('POST /sessions', { key, body: { agent: 'A', relay: true } }),
  ],
  [
    'heartbeatsPerMinute',
    (node, { key, id }) => node.call(`PUT /sessions/${id}`, { key, body: { tabs: 0, calls: 0 } }),
  ],
  [
    'keysPerMinute',
    (node, { user }) => node.call('POST /account/keys', { user, body: { name: 'k', scopes: [] } }),
  ],
  [
    'dialsPerMinute',
    (node, { user }) =>
      node.dial({ user }).then(
        () => ({ status: 101 }),
        (error) => ({ status: Number.parseInt(error.message, 10) }),
      ),
  ],
])('%s refuses one account until the minute is over, and is reported', async (quota, ask) => {
  const clock = manualClock();
  const node = await startNode({ quotas: { [quota]: 2 } }, clock);
  const [first, second] = [await node.session('ada'), await node.session('bob')];
  const refused = async (session) => (await ask(node, session)).status === 429;
  expect([await refused(first), await refused(first), await refused(first)]).toEqual([
    false,
    expect.anything(),
    true,
  ]);
  expect(node.events).toContainEqual({ type: 'rate-limited', account: 'ada', quota });
  expect(await refused(second)).toBe(false);
  await clock.advance(60_000);
  expect(await refused(first)).toBe(false);
});
