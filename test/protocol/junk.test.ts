// Whatever a proven peer, a client or the browser's storage holds, the reader survives it and goes on working.
import { PassThrough } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Stdio } from '../../src/bridge/mcp/stdio.ts';
import { tabReports } from '../../src/bridge/reports.ts';
import { publishTool } from '../../src/bridge/schemas.ts';
import { toBridge } from '../../src/protocol/messages.ts';
import { sessions } from '../../src/tab/storage.ts';
import { rig, until } from './rig.ts';

const echo = { name: 'echo', description: 'Echoes.', effect: 'read', input: { type: 'object' } };
const page = { url: '/', title: '', visible: true, paused: false };

/** A good value with some of its fields left out or replaced by anything. */
const spoilt = (good: object) =>
  fc.record(
    Object.fromEntries(
      Object.entries(good).map(([key, value]) => [
        key,
        fc.oneof(
          { arbitrary: fc.constant(value), weight: 6 },
          fc.jsonValue({ maxDepth: 3 }),
          fc.constant(undefined),
        ),
      ]),
    ),
  );

const attachment = { at: 0, as: 'image', stream: 1, size: 5, type: 'image/png' };
const tabMessage = fc.oneof(
  fc.jsonValue(),
  fc.record({
    t: fc.constant('tools'),
    set: fc.array(spoilt({ ...echo, files: { a: {} } })),
    remove: fc.constant([]),
  }),
  fc.record({
    t: fc.constant('result'),
    id: fc.constant(1),
    content: fc.array(spoilt({ type: 'text', text: '' })),
  }),
  fc.record({
    t: fc.constant('result'),
    id: fc.constant(1),
    content: fc.constant([null]),
    attachments: fc.array(spoilt(attachment), { maxLength: 3 }),
  }),
  ...[
    { t: 'attach', load: '0'.repeat(32), page },
    { t: 'page', page },
    { t: 'progress', id: 1, done: 1, total: 2 },
    { t: 'result', id: 1, content: [], structured: {}, leaving: true },
    { t: 'failed', id: 1, code: 'paused', detail: '' },
    { t: 'want-file', ask: 1, id: 1, field: '__proto__' },
    { t: 'want-grant', ask: 1, kind: 'hand-off' },
    { t: 'forget', grant: '0'.repeat(32) },
  ].map(spoilt),
);

test('whatever one tab sends, its call settles and another tab is served', async () => {
  const quiet = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  onTestFinished(() => quiet.mockRestore());
  const endsSession = (message: unknown) => toBridge.safeParse(message).data?.t === 'end';
  const messages = fc.array(tabMessage.filter((each) => !endsSession(each)));
  await fc.assert(
    fc.asyncProperty(messages, async (junk) => {
      const { session, attach, clock } = await rig();
      const wild = await attach({ grant: session.door.join }, { tools: [echo] });
      const tame = await attach({ grant: session.door.join }, { tools: [echo] });
      const call = (tab: string) =>
        session.calls.start({ tool: 'echo', args: {}, tab, confirm: false, budget: 9999 }).result;
      const first = Promise.allSettled([call('t1')]);
      for (const message of junk) wild.channel.send(message);
      await wild.channel.close();

      const second = call('t2');
      await until(() => tame.heard.length > 0);
      tame.channel.send({ t: 'result', id: 2, content: [{ type: 'text', text: 'fine' }] });
      expect((await second).content[0]).toEqual({ type: 'text', text: 'fine' });
      JSON.stringify([tabReports(session), [...session.roster.tools().values()].map(publishTool)]);
      await clock.advance(60_000);
      await first;
      expect(session.calls.inFlight).toBe(0);
    }),
    { seed: 9, numRuns: 100 },
  );
});

test('whatever bytes come on stdin, however they are cut, stdout holds JSON-RPC and the next request is read', async () => {
  const request = { jsonrpc: '2.0', id: 7, method: 'ping', params: { text: 'é🎲' } };
  const line = fc.oneof(
    fc.uint8Array(),
    fc.json().map(Buffer.from),
    spoilt(request).map((value) => Buffer.from(JSON.stringify(value))),
    fc
      .tuple(spoilt(request), fc.nat(60))
      .map(([value, end]) => Buffer.from(JSON.stringify(value).slice(0, end))),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(line), fc.integer({ min: 1, max: 99 }), async (lines, size) => {
      const [input, output] = [new PassThrough(), new PassThrough()];
      const stdio = new Stdio(input, output);
      const read: unknown[] = [];
      stdio.onmessage = (message) => read.push(message);
      await stdio.start();
      const bytes = Buffer.concat(
        [...lines, Buffer.from(JSON.stringify(request))].flatMap((each) => [each, Buffer.from('\n')]),
      );
      for (let at = 0; at < bytes.length; at += size) input.write(bytes.subarray(at, at + size));
      await setImmediate();
      expect(read.at(-1)).toEqual(request);
      for (const reply of String(output.read() ?? '')
        .split('\n')
        .slice(0, -1)) {
        expect(JSON.parse(reply)).toMatchObject({ jsonrpc: '2.0', error: { code: expect.any(Number) } });
      }
    }),
    { seed: 9, numRuns: 200 },
  );
});

test('a stored grant is either whole or erased', () => {
  const [id, secret] = ['a'.repeat(32), 'b'.repeat(64)];
  const good = {
    format: 1,
    agent: 'A',
    grant: { id, secret },
    account: null,
    expires: 2 ** 50,
    session: id,
    readOnly: true,
    quiet: false,
  };
  const text = fc.oneof(
    fc.string(),
    fc.json(),
    spoilt(good).map((value) => JSON.stringify(value)),
  );
  onTestFinished(() => void vi.unstubAllGlobals());
  fc.assert(
    fc.property(text, (held) => {
      const removeItem = vi.fn();
      vi.stubGlobal('localStorage', { getItem: () => held, removeItem });
      const record = sessions.read(id);
      expect(removeItem).toHaveBeenCalledTimes(record ? 0 : 1);
      if (record)
        expect(record).toMatchObject({ format: 1, grant: good.grant, readOnly: expect.any(Boolean) });
    }),
    { seed: 9, numRuns: 300 },
  );
});
