import fc from 'fast-check';
import { expect, test } from 'vitest';
import { status } from '../../src/bridge/reports.ts';
import { newGrant } from '../../src/bridge/session/door.ts';
import { encode, randomId, randomSecret } from '../../src/protocol/bytes.ts';
import { say } from '../../src/protocol/handshake.ts';
import { limits } from '../../src/protocol/limits.ts';
import { Pipe } from '../../src/protocol/pipe.ts';
import { outcome, rig, until } from './rig.ts';

const wrong = (code: string) => ({ code: (code[0] === 'A' ? 'B' : 'A') + code.slice(1) });

test('a code pairs one tab, even when several type it at once', async () => {
  const { session, knock } = await rig();
  const code = session.door.newCode();
  const outcomes = await Promise.all([1, 2, 3].map(() => outcome(knock({ code }))));
  expect(outcomes.sort()).toEqual(['code-expired', 'code-expired', 'in']);
  expect(await outcome(knock({ code }))).toBe('code-expired');
});

test('fifty parallel guesses get five tries in all, and then the right code fails too', async () => {
  const { session, knock } = await rig();
  const code = session.door.newCode();
  const outcomes = await Promise.all(Array.from({ length: 50 }, () => outcome(knock(wrong(code)))));
  expect(outcomes.filter((each) => each === 'wrong-code')).toHaveLength(5);
  expect(outcomes.filter((each) => each === 'code-expired')).toHaveLength(45);
  expect(await outcome(knock({ code }))).toBe('code-expired');
});

test('the fifth try can still be right', async () => {
  const { session, knock } = await rig();
  const code = session.door.newCode();
  for (let miss = 0; miss < 4; miss++) expect(await outcome(knock(wrong(code)))).toBe('wrong-code');
  expect(await outcome(knock({ code }))).toBe('in');
});

test('a code ends after five minutes, by either clock, and a calendar set back does not stretch it', async () => {
  const { session, knock, clock } = await rig();
  let code = session.door.newCode();
  clock.jumpCalendar(-3_600_000);
  await clock.advance(limits.codeMs - 1);
  expect(session.door.code.is).toBe('live');
  await clock.advance(1);
  expect(await outcome(knock({ code }))).toBe('code-expired');

  code = session.door.newCode();
  clock.jumpCalendar(limits.codeMs);
  expect(await outcome(knock({ code }))).toBe('code-expired');
});

test('a new code voids the old one, also in a handshake that is under way', async () => {
  const { session, knock, pipe } = await rig();
  const code = session.door.newCode();
  const through = pipe();
  const send = through.send.bind(through);
  let frames = 0;
  let next = '';
  through.send = (pieces) => {
    if (++frames === 2) next = session.door.newCode();
    send(pieces);
  };
  expect(await outcome(knock({ code }, {}, through))).toBe('code-expired');
  expect(await outcome(knock({ code }))).toBe('wrong-code');
  expect(await outcome(knock({ code: next }))).toBe('in');
});

test.each([
  { origin: 'https://other.example' },
  { agent: 'Another' },
  { session: randomId() },
  { pass: undefined },
  { pass: randomSecret() },
])('the right code fails when the two ends differ on %o', async (altered) => {
  const { session, knock } = await rig(randomSecret());
  expect(await outcome(knock({ code: session.door.newCode() }, altered))).toBe('wrong-code');
});

test('a tab accepts nothing from a program that only poses as a bridge', async () => {
  const { knock } = await rig();
  const replies = [
    { t: 'challenge', nonce: randomId() },
    { t: 'proof', proof: randomSecret() },
  ];
  const impostor: Pipe = new Pipe({
    send: () => impostor.deliver(encode(JSON.stringify(replies.shift()))),
    close() {},
  });
  expect(await outcome(knock({ grant: newGrant() }, {}, impostor))).toBe('unknown-grant');
});

test('a resume grant dies when its successor is acknowledged, and not before', async () => {
  const { session, knock, attach } = await rig();
  const { resume: first } = (await attach({ code: session.door.newCode() })).welcome;
  const lost = (await knock({ grant: first })).welcome.resume;
  const second = (await attach({ grant: first })).welcome.resume;
  expect(await outcome(knock({ grant: first }))).toBe('unknown-grant');
  expect(await outcome(knock({ grant: lost }))).toBe('unknown-grant');
  expect(await outcome(knock({ grant: { id: second.id, secret: randomSecret() } }))).toBe('unknown-grant');
  expect(await outcome(knock({ grant: second }))).toBe('in');
});

test('a hand-off grant works once, and not for long', async () => {
  const { session, knock, clock } = await rig();
  const [grant, late] = [session.door.issueHandOff(), session.door.issueHandOff()];
  expect((await Promise.all([outcome(knock({ grant })), outcome(knock({ grant }))])).sort()).toEqual([
    'in',
    'unknown-grant',
  ]);
  await clock.advance(limits.handOffMs);
  expect(await outcome(knock({ grant: late }))).toBe('unknown-grant');
});

test('a remembered grant gets in only while the agent is asking to connect', async () => {
  const { session, knock } = await rig();
  const grant = newGrant();
  session.door.remembered = [grant];
  expect(await outcome(knock({ grant }))).toBe('code-expired');
  session.door.newCode();
  expect([await outcome(knock({ grant })), await outcome(knock({ grant }))]).toEqual(['in', 'code-expired']);
});

test('a full session refuses one more tab, and its tabs can still come back', async () => {
  const { session, knock, attach } = await rig();
  const { welcome } = await attach({ code: session.door.newCode() });
  for (let tabs = 1; tabs < limits.tabs; tabs++) await attach({ grant: welcome.join });
  expect(await outcome(knock({ grant: welcome.join }))).toBe('too-many-tabs');
  expect(await outcome(knock({ grant: welcome.resume }))).toBe('in');
});

test('the agent is told how to update when a newer tab knocks', async () => {
  const { session, pipe } = await rig();
  const through = pipe();
  say(through, { t: 'hello', version: 2, nonce: randomId() });
  expect(Buffer.from(await through.read()).toString()).toBe('{"t":"refused","reason":"version"}');
  expect(status(session).next).toContain('needs a newer bridge');
});

test('a pipe that never finishes its handshake is closed', async () => {
  const { pipe, clock } = await rig();
  const silent = outcome(pipe().read());
  await clock.advance(limits.handshakeMs);
  expect(await silent).toBe('cut');
});

test('no run of junk frames attaches a tab or harms the session', async () => {
  const { session, pipe, knock, clock } = await rig();
  const hex = (length: number) =>
    fc
      .uint8Array({ minLength: length, maxLength: length })
      .map((bytes) => Buffer.from(bytes).toString('hex'));
  const near = fc.record(
    {
      t: fc.constantFrom('hello', 'proof', 'challenge', 'refused'),
      version: fc.constant(1),
      nonce: hex(16),
      proof: hex(32),
      share: hex(32),
      grant: hex(16),
    },
    { requiredKeys: ['t', 'version', 'nonce', 'proof'] },
  );
  const frame = fc.oneof(fc.uint8Array(), fc.json().map(encode), {
    arbitrary: near.map((each) => encode(JSON.stringify(each))),
    weight: 6,
  });
  await fc.assert(
    fc.asyncProperty(fc.array(frame, { maxLength: 4 }), async (frames) => {
      session.door.newCode();
      const through = pipe();
      for (const each of frames) through.send([each]);
      await clock.advance(limits.handshakeMs);
      await until(() => !session.arriving);
      expect(session.roster.all.size).toBe(0);
    }),
    { seed: 2, numRuns: 200 },
  );
  expect(await outcome(knock({ code: session.door.newCode() }))).toBe('in');
});
