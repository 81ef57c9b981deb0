import { randomBytes } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nodeSuite } from '../../src/bridge/platform.ts';
import { Channel, StreamLost } from '../../src/protocol/channel.ts';
import { systemClock } from '../../src/protocol/clock.ts';
import { limits } from '../../src/protocol/limits.ts';
import { Pipe } from '../../src/protocol/pipe.ts';
import { Records } from '../../src/protocol/records.ts';
import { browserPlatform } from '../../src/tab/browser/platform.ts';
import { until } from './rig.ts';

/** Node's cipher on the sending end and WebCrypto on the other, with a wire between that a test can meddle with. */
async function joined(meddle = (frame: Buffer): Buffer[] => [frame]) {
  const frames: Buffer[] = [];
  const wire = (to: () => Pipe, pass: typeof meddle) =>
    new Pipe({
      send: (pieces) =>
        pass(Buffer.concat(pieces)).map((frame) => setImmediate(() => to().deliver(frame as any))),
      close: () => setImmediate(() => to().close()),
    });
  const nearPipe: Pipe = wire(
    () => farPipe,
    (frame) => (frames.push(frame) ? meddle(frame) : []),
  );
  const farPipe: Pipe = wire(
    () => nearPipe,
    (frame) => [frame],
  );
  const [out, back]: any[] = [randomBytes(32), randomBytes(32)];
  const nearKeys = { sending: await nodeSuite.cipher(out), receiving: await nodeSuite.cipher(back) };
  const { cipher } = browserPlatform.suite;
  const near = new Channel<any>(nearPipe, nearKeys, systemClock);
  const far = new Channel<any>(
    farPipe,
    { sending: await cipher(back), receiving: await cipher(out) },
    systemClock,
  );
  const ends = {
    near,
    far,
    frames,
    heard: [] as any[],
    closed: false,
    onMessage(_: any) {},
    raw: () => new Records(nearPipe, nearKeys),
  };
  near.listen({ message() {}, closed() {} });
  far.listen({
    message: (message) => ends.heard.push(message) && ends.onMessage(message),
    closed: () => Object.assign(ends, { closed: true }),
  });
  return ends;
}

test('the messages of one tick share a record', async () => {
  const ends = await joined();
  for (let count = 0; count < 32; count++) ends.near.send(count);
  await until(() => ends.heard.length === 32);
  expect(ends.frames).toHaveLength(1);
});

test('messages keep their order and streams their bytes, whatever the sizes', async () => {
  const size = fc.oneof(
    fc.nat(100),
    fc.constantFrom(-4, -1, 0, 1).map((off) => limits.chunkBytes + off),
    fc.nat(4_000_000),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(fc.boolean(), size), { maxLength: 8 }), async (items) => {
      const ends = await joined();
      const collected: Promise<Buffer>[] = [];
      ends.onMessage = ({ stream }) => {
        const chunks: Uint8Array[] = [];
        if (stream)
          collected.push(
            ends.far.collect(stream, (chunk) => chunks.push(chunk)).then(() => Buffer.concat(chunks)),
          );
      };
      const poured: Buffer[] = [];
      const sent = items.map(([isStream, length]) => {
        if (isStream) poured.push(randomBytes(length));
        const message = isStream
          ? { stream: ends.near.pour(poured.slice(-1)) }
          : { text: 'é'.repeat(length / 2) };
        ends.near.send(message);
        return message;
      });
      await until(() => ends.heard.length === sent.length);
      expect(ends.heard).toEqual(sent);
      expect((await Promise.all(collected)).map((bytes, at) => bytes.equals(poured[at]))).toEqual(
        poured.map(() => true),
      );
      expect(ends.frames.every(({ length }) => length < limits.frameBytes)).toBe(true);
    }),
    { seed: 3, numRuns: 25 },
  );
});

test('a stalled reader holds a stream to its window, while messages go on', async () => {
  const ends = await joined();
  let stopped = false;
  function* endless() {
    try {
      for (;;) yield Buffer.alloc(limits.chunkBytes);
    } finally {
      stopped = true;
    }
  }
  let fail = (_: Error) => {};
  let collecting: Promise<unknown> | undefined;
  ends.onMessage = ({ stream }) => {
    if (stream)
      collecting = ends.far
        .collect(stream, () => new Promise((_, reject) => (fail = reject)))
        .catch((error) => error);
  };
  ends.near.send({ stream: ends.near.pour(endless()) });
  await until(() => ends.far.received > limits.windowBytes / limits.chunkBytes);
  ends.near.send('small');
  await until(() => ends.heard.includes('small'));
  expect(Buffer.concat(ends.frames).length).toBeLessThan(limits.windowBytes + limits.frameBytes);

  fail(new Error('The disk is full.'));
  expect(await collecting).toEqual(new Error('The disk is full.'));
  await until(() => stopped);
  expect(ends.closed).toBe(false);
});

test('a stream whose source fails is reported lost, never ended', async () => {
  const ends = await joined();
  const result = new Promise((resolve) => {
    ends.onMessage = ({ stream }) => ends.far.collect(stream, () => {}).then(resolve, resolve);
  });
  function* failing() {
    yield Buffer.from('half');
    throw new Error('unreadable');
  }
  ends.near.send({ stream: ends.near.pour(failing()) });
  expect(await result).toBeInstanceOf(StreamLost);
});

test.each<[string, (frame: Buffer, earlier: Buffer) => Buffer[]]>([
  ['replayed', (frame, earlier) => [earlier, frame]],
  ['dropped', () => []],
  ['altered', (frame) => [Buffer.from(frame.map((byte, at) => (at === 6 ? byte ^ 1 : byte)))]],
  ['cut short', (frame) => [frame.subarray(0, 3)]],
])('a record that is %s ends the pipe, and nothing after it is delivered', async (_, meddle) => {
  const ends: any = await joined((frame) =>
    ends.frames.length === 2 ? meddle(frame, ends.frames[0]) : [frame],
  );
  for (const message of ['first', 'second', 'third']) {
    ends.near.send(message);
    await Promise.resolve();
  }
  await until(() => ends.closed);
  expect(ends.heard).toEqual(['first']);
});

test('a sender that ignores its window is cut off', async () => {
  const ends = await joined();
  void ends.far.collect(1, () => new Promise(() => {})).catch(() => {});
  const records = ends.raw();
  for (let count = 0; count < 20; count++) records.send(2, 1, Buffer.alloc(limits.chunkBytes));
  await until(() => ends.closed);
  expect(ends.far.received).toBeLessThan(20);
});

test('a message over the limit is refused to its sender, and the pipe goes on', async () => {
  const ends = await joined();
  expect(() => ends.near.send('x'.repeat(limits.messageBytes))).toThrow('does not fit');
  ends.near.send('next');
  await until(() => ends.heard.length > 0);
  expect(ends.heard).toEqual(['next']);
});

test('well-sealed junk either passes or ends the pipe, and never throws', async () => {
  const body = fc.oneof(
    fc.uint8Array(),
    fc.json().map((json) => Buffer.from(json)),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(fc.nat(8), fc.nat(), body)), async (junk) => {
      const ends = await joined();
      const records = ends.raw();
      for (const record of junk) records.send(...record);
      records.send(0, 0, Buffer.from('["last"]'));
      await until(() => ends.closed || ends.heard.includes('last'));
      expect(ends.far.received).toBeLessThanOrEqual(junk.length + 1);
    }),
    { seed: 4, numRuns: 200 },
  );
});
