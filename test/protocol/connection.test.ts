import { expect, test, vi } from 'vitest';
import { newGrant } from '../../src/bridge/session/door.ts';
import { Line } from '../../src/switchboard/line.ts';
import { plug } from '../../src/switchboard/socket.ts';
import { browserPlatform } from '../../src/tab/browser/platform.ts';
import { Connection } from '../../src/tab/link/connection.ts';
import { Finder } from '../../src/tab/link/finder.ts';
import { rig, until } from './rig.ts';

const hour = 3_600_000;

async function seeking(hasGrant: boolean) {
  const { clock, board, session, terms } = await rig();
  const hub = { up: false, dials: [] as number[] };
  const finder = new Finder(
    {
      throttled: () => false,
      async dial(_, listener) {
        hub.dials.push(clock.now());
        if (!hub.up) throw new Error('Nothing listens.');
        return plug(
          (socket) => new Line(socket, clock, listener),
          (socket) => board.admitTab(socket, { audience: terms.origin, origin: terms.origin }),
        );
      },
    },
    clock,
  );
  const grant = hasGrant ? session.door.join : newGrant();
  const host = {
    session: terms.session,
    grant: vi.fn(() => grant),
    terms: async () => terms,
    sources: () => ({ first: [1], later: [] }),
    attached: vi.fn(),
    refused: vi.fn(),
    message() {},
    lost() {},
    offersChanged() {},
  };
  const connection = new Connection(finder, { clock, suite: browserPlatform.suite }, host);
  connection.seek();
  return { clock, hub, host, connection };
}

test('a tab looks for its bridge ever more rarely, and at once when it is stirred', async () => {
  const { clock, hub, host, connection } = await seeking(true);
  await clock.advance(hour);
  const gaps = hub.dials.slice(1).map((at, index) => Math.round(at - hub.dials[index]));
  expect(gaps).toEqual(gaps.toSorted((a, b) => a - b));
  expect([gaps[0], gaps.at(-1)]).toEqual([250, 30_000]);

  hub.up = true;
  connection.seek();
  await until(() => host.attached.mock.calls.length > 0);
});

test('a tab that is refused knocks no more on that line', async () => {
  const { clock, hub, host, connection } = await seeking(false);
  hub.up = true;
  await clock.advance(1000);
  await until(() => host.refused.mock.calls.length > 0);
  connection.seek();
  await clock.advance(hour);
  expect(host.refused.mock.calls).toEqual([['unknown-grant']]);
  expect(host.grant).toHaveBeenCalledOnce();
});

test('a tab at rest holds no timer and dials nothing', async () => {
  const { clock, hub, connection } = await seeking(true);
  await clock.advance(1000);
  connection.rest();
  hub.dials.length = 0;
  await clock.advance(hour);
  expect([hub.dials, clock.pending()]).toEqual([[], 0]);
});
