import { expect, onTestFinished, test, vi } from 'vitest';
import { Runs } from '../../src/tab/link/runs.ts';
import { runSchedule } from './schedule.ts';

const perTest = Number(process.env.SCHEDULES ?? 1000) / 5;

test.each([0, 1, 2, 3, 4])(
  'kills, reloads, freezes, cuts and cancellations break no promise, part %i',
  async (part) => {
    const seen = new Set<string>();
    for (let seed = part * perTest + 1; seed <= (part + 1) * perTest; seed++) {
      const { broken, outcomes } = await runSchedule(seed);
      expect(broken, `seed ${seed}`).toEqual([]);
      for (const outcome of outcomes) seen.add(outcome);
    }
    // The stories must really be rough.
    expect([...seen]).toEqual(
      expect.arrayContaining(['done', 'not-attached', 'outcome-unknown', 'interrupted', 'cancelled']),
    );
  },
);

test('the simulation notices when a tab no longer checks for a call that it has had before', async () => {
  const { call } = Runs.prototype;
  const forgetful = vi.spyOn(Runs.prototype, 'call').mockImplementation(function (this: Runs, message) {
    this.release(message.id);
    call.call(this, message);
  });
  onTestFinished(() => forgetful.mockRestore());
  const broken: string[] = [];
  for (let seed = 1; seed <= 20; seed++) broken.push(...(await runSchedule(seed)).broken);
  expect(broken).toContainEqual(expect.stringContaining('ran twice'));
});
