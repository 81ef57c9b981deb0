import { join } from 'node:path';
import fc from 'fast-check';
import { Redis } from 'ioredis';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { randomId } from '../../src/protocol/bytes.ts';
import { limits } from '../../src/protocol/limits.ts';
import { scratch } from '../support/scratch.ts';
import { lacks, startRedis } from '../support/services.ts';
import { connect, manualClock, offerOf, startNode, watch } from './harness.ts';

const ada = { user: 'ada' };

describe.skipIf(lacks('redis'))('relay nodes that share a Redis', () => {
  let redis: Awaited<ReturnType<typeof startRedis>>;
  beforeAll(async () => {
    redis = await startRedis();
  });
  afterAll(() => redis.stop());

  function admin() {
    const client = new Redis(redis.url);
    onTestFinished(() => client.disconnect());
    return client;
  }

  /** The tab is on node `a`, and the bridge on `b`. */
  async function apart(clocks: { a?: any; b?: any } = {}) {
    const database = join(scratch(), 'tabwire.db');
    const another = (clock?: any) => startNode({ site, database, redis: redis.url }, clock);
    const site = `https://${randomId()}.example`;
    const [a, b] = [await another(clocks.a), await another(clocks.b)];
    const session = await a.session('ada');
    const [tab, bridge] = [await a.dial(ada), await b.bridge(session)];
    return { a, b, another, session, tab, bridge, ...(await connect(tab, bridge, session.id)) };
  }

  test('frames cross whole and in order', async () => {
    const { a, near, far } = await apart();
    expect(far.origin).toBe(a.site);
    const texts = fc.sample(fc.string({ unit: 'binary-ascii' }), { seed: 1, numRuns: 500 });
    texts.push('\n'.repeat(limits.frameBytes - 4), '');
    for (const text of texts) {
      near.send(text);
      far.send(text);
    }
    await expect
      .poll(() => [near.frames.length, far.frames.length])
      .toEqual([texts.length + 1, texts.length + 1]);
    expect([near.frames.slice(1), far.frames.slice(1)]).toEqual([texts, texts]);
  });

  test('offers reach a node that starts later, and follow their changes', async () => {
    const { another, session, tab, bridge } = await apart();
    const late = await (await another()).dial(ada);
    await connect(late, bridge, session.id);
    const changed = { ...offerOf(session.id), waiting: 2 };
    bridge.line.offer(changed);
    await expect.poll(() => [tab.offers, late.offers]).toEqual([[changed], [changed]]);
    bridge.line.closed();
    await expect.poll(() => [tab.offers, late.offers]).toEqual([[], []]);
  });

  test('either end closes a pipe, and nothing is left when all have gone', async () => {
    const { a, session, tab, bridge, near, far } = await apart();
    near.pipe.close();
    await expect.poll(() => far.closed).toBe(true);
    const second = await connect(tab, bridge, session.id);
    second.far.pipe.close();
    await expect.poll(() => second.near.closed).toBe(true);
    tab.line.closed();
    bridge.line.closed();
    const client = admin();
    await expect.poll(() => client.pubsub('CHANNELS', `*${a.site}*account*`)).toEqual([]);
  });

  test('another account can neither see, open nor pose as a session across nodes', async () => {
    const { a, b, session, tab, bridge } = await apart();
    const eve = await a.session('eve');
    const [eveTab, eveBridge] = [await a.dial({ user: 'eve' }), await b.bridge(eve)];
    await connect(eveTab, eveBridge, eve.id);
    const pipe = watch(eveTab.line.open(session.id));
    eveBridge.line.offer(offerOf(session.id));
    await expect.poll(() => [pipe.closed, eveBridge.ended, eveTab.offers]).toEqual([true, true, []]);
    expect(bridge.pipes).toHaveLength(1);
    await connect(tab, bridge, session.id);
  });

  test('a bridge that moves to another node displaces the socket that it left behind', async () => {
    const { a, another, session, tab, bridge, near } = await apart();
    const moved = await (await another()).bridge(session);
    await expect.poll(() => bridge.ended && near.closed).toBe(true);
    const second = await connect(tab, moved, session.id);
    const home = await a.bridge(session);
    await expect.poll(() => moved.ended && second.near.closed).toBe(true);
    await connect(tab, home, session.id);
  });

  test("revoking on one node closes the bridge's socket on another", async () => {
    const clock = manualClock();
    const { a, session, tab, bridge, near } = await apart({ b: clock });
    await a.server.keys.revoke({ account: 'ada', id: session.keyId });
    await clock.advance(limits.relayReviewMs);
    await expect.poll(() => [bridge.ended, near.closed, tab.offers]).toEqual([true, true, []]);
  });

  test("a silent node's offers and pipes go, and its offers return when it speaks again", async () => {
    const stalled = manualClock();
    const { a, session, tab, bridge, near } = await apart({ b: stalled });
    await expect.poll(() => [near.closed, tab.offers, a.server.metrics().peers]).toEqual([true, [], 0]);
    await stalled.advance(limits.nodeBeatMs);
    await connect(tab, bridge, session.id);
  });

  test('a connection that drops ends pipes at both ends, and no frame follows a gap', async () => {
    const { session, tab, bridge, near, far } = await apart();
    const killed = admin().client('KILL', 'TYPE', 'pubsub');
    for (let count = 1; !near.closed; count++) {
      near.send(String(count));
      await new Promise(setImmediate);
    }
    await killed;
    await expect.poll(() => far.closed).toBe(true);
    const arrived = far.frames.slice(1);
    expect(arrived).toEqual(arrived.map((_, index) => String(index + 1)));
    await connect(tab, bridge, session.id);
  });

  test.each([
    ['crashes', () => redis.kill(), () => redis.start()],
    ['hangs', () => redis.signal('SIGSTOP'), () => redis.signal('SIGCONT')],
  ])('when Redis %s, sockets stay, one node still relays, and the rest heals', async (_, fail, recover) => {
    const { a, b, session, tab, bridge, near, far } = await apart();
    await fail();
    await expect.poll(() => [near.closed, far.closed, tab.offers]).toEqual([true, true, []]);
    await expect.poll(a.server.health).toEqual({ database: true, redis: false });
    await connect(await b.dial(ada), bridge, session.id);
    await recover();
    await connect(tab, bridge, session.id);
    expect(a.events.filter(({ type }) => type === 'error')).toHaveLength(1);
  });

  test('a node starts while Redis is down, and joins when it is back', async () => {
    await redis.kill();
    const node = await startNode({ redis: redis.url });
    expect(node.events).toMatchObject([
      { during: 'redis', message: expect.stringContaining('ECONNREFUSED') },
    ]);
    await redis.start();
    await expect.poll(node.server.health).toEqual({ database: true, redis: true });
  });

  test('Redis stores nothing, and never sees a key or a pass', async () => {
    const client = admin();
    const seen: string[] = [];
    await client.psubscribe('*');
    client.on('pmessage', (_, channel, message) => seen.push(channel + message));
    const { session } = await apart();
    await expect.poll(() => seen.join()).toContain('pong');
    for (const secret of [session.key, session.pass]) expect(seen.join()).not.toContain(secret);
    expect(await admin().dbsize()).toBe(0);
  });
});
