import fc from 'fast-check';
import { expect, test } from 'vitest';
import { randomId } from '../../src/protocol/bytes.ts';
import { limits } from '../../src/protocol/limits.ts';
import { Switchboard } from '../../src/switchboard/switchboard.ts';

function party(admit: (socket: any) => any) {
  const seen = { control: [] as any[], frames: [] as number[][], closed: false, backlog: 0 };
  const receiver = admit({
    send: (frame: any) =>
      typeof frame === 'string' ? seen.control.push(JSON.parse(frame)) : seen.frames.push([...frame]),
    close() {
      seen.closed = true;
      receiver.closed();
    },
    queued: () => seen.backlog,
  });
  return Object.assign(seen, {
    raw: receiver.frame,
    leave: receiver.closed,
    say: (message: object) => receiver.frame(JSON.stringify(message)),
    send: (pipe: number, byte: number) => receiver.frame(Uint8Array.of(0, 0, 0, pipe, byte)),
    sessions: () =>
      seen.control.findLast(({ t }) => t === 'offers').offers.map(({ session }: any) => session),
  });
}

const offer = (session: string) => ({
  t: 'offer',
  offer: { version: 1, session, agent: 'A', keyed: false, remembers: [] },
});

function setUp() {
  const board = new Switchboard();
  const tab = (audience = 'ours') =>
    party((socket) => board.admitTab(socket, { audience, origin: 'https://a.example' }));
  const bridge = (session = randomId(), pinned?: string) => {
    const made = party((socket) => board.admitBridge(socket, { audiences: ['ours'], session: pinned }));
    made.say(offer(session));
    return Object.assign(made, { session });
  };
  return { board, tab, bridge };
}

test('a tab sees and reaches only the sessions of its own audience', () => {
  const { tab, bridge } = setUp();
  const [ours, theirs, agent] = [tab(), tab('theirs'), bridge()];
  expect([ours.sessions(), theirs.sessions()]).toEqual([[agent.session], []]);
  theirs.say({ t: 'open', pipe: 1, session: agent.session });
  theirs.send(1, 9);
  expect(theirs.control.at(-1)).toEqual({ t: 'close', pipe: 1 });
  expect([agent.control, agent.frames]).toEqual([[], []]);
});

test('two tabs that pick the same pipe number are kept apart', () => {
  const { tab, bridge } = setUp();
  const [one, two, agent] = [tab(), tab(), bridge()];
  for (const each of [one, two]) each.say({ t: 'open', pipe: 7, session: agent.session });
  two.send(7, 22);
  agent.send(1, 11);
  expect([agent.frames, one.frames, two.frames]).toEqual([[[0, 0, 0, 2, 22]], [[0, 0, 0, 7, 11]], []]);
});

test('a bridge may offer only the session that it was admitted for', () => {
  const { tab, bridge } = setUp();
  expect(bridge(randomId(), randomId()).closed).toBe(true);
  expect(tab().sessions()).toEqual([]);
});

test('a slow reader loses its own pipe, and nobody else notices', () => {
  const { tab, bridge } = setUp();
  const [slow, quick, agent] = [tab(), tab(), bridge()];
  for (const each of [slow, quick]) each.say({ t: 'open', pipe: 1, session: agent.session });
  slow.backlog = limits.queueBytes + 1;
  agent.send(1, 1);
  agent.send(2, 2);
  expect([slow.frames, slow.control.at(-1)]).toEqual([[], { t: 'close', pipe: 1 }]);
  expect([quick.frames, agent.closed]).toEqual([[[0, 0, 0, 1, 2]], false]);
});

test('pipes and frames are refused past their limits, and not at them', () => {
  const { tab, bridge } = setUp();
  const [greedy, agent] = [tab(), bridge()];
  for (let pipe = 0; pipe <= limits.pipesPerTab; pipe++)
    greedy.say({ t: 'open', pipe, session: agent.session });
  expect(agent.control).toHaveLength(limits.pipesPerTab);
  for (let count = 0; count < limits.pipesPerBridge; count++)
    tab().say({ t: 'open', pipe: 1, session: agent.session });
  expect(agent.control).toHaveLength(limits.pipesPerBridge);
  greedy.raw(new Uint8Array(limits.frameBytes));
  expect([greedy.closed, agent.frames.length]).toEqual([false, 1]);
  greedy.raw(new Uint8Array(limits.frameBytes + 1));
  expect([greedy.closed, agent.frames.length]).toEqual([true, 1]);
});

test('whatever some parties send, another pipe works on and nothing is held afterwards', () => {
  const session = 'a'.repeat(32);
  const control = fc.oneof(
    fc.record({ t: fc.constantFrom('open', 'close'), pipe: fc.nat(3), session: fc.constant(session) }),
    fc.constantFrom(offer('b'.repeat(32)), offer('c'.repeat(32))),
    fc.jsonValue(),
  );
  const frame = fc.oneof(
    control.map((each) => JSON.stringify(each)),
    fc.string(),
    fc.uint8Array({ max: 2 }),
  );
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(2), frame)), (script) => {
      const { board, tab, bridge } = setUp();
      const [good, agent] = [tab(), bridge(session)];
      good.say({ t: 'open', pipe: 1, session });
      const others = [tab(), tab('theirs'), bridge('b'.repeat(32))];
      for (const [who, each] of script) others[who].raw(each);
      agent.send(1, 5);
      expect(good.frames).toEqual([[0, 0, 0, 1, 5]]);
      for (const each of [good, agent, ...others]) each.leave();
      expect(board.size).toEqual({ parties: 0, audiences: 0 });
    }),
    { seed: 5, numRuns: 500 },
  );
});
