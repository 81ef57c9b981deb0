// What a paired tab and its bridge cost while nobody uses them.
import { setTimeout } from 'node:timers/promises';
import { connected, contenders, forEach } from '../contenders.js';
import { comparison, interleave, mapValues, timesOf } from '../stats.js';
import { cpuMilliseconds, hasProc, residentMegabytes } from '../usage.js';
import { echo } from '../work.js';

/** Long enough for V8 to tidy its heap after the start. */
const settleMs = 12_000;
/** One whole heartbeat. */
const watchMs = 30_000;

async function inUse(contender) {
  const side = await connected(contender);
  await timesOf(20, () => echo(side.client));
  const inspector = await side.page.createCDPSession();
  // Processor time, which leaves out the waits on a busy machine.
  await inspector.send('Performance.enable', { timeDomain: 'threadTicks' });
  return { ...side, inspector };
}

export async function idle(stage) {
  const sides = await forEach(await contenders(stage, { withFloor: true }), inUse);
  const spent = () =>
    forEach(sides, async ({ client, inspector }) => ({
      bridge: hasProc && cpuMilliseconds(client.pid),
      tab:
        1000 *
        (await inspector.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration')
          .value,
    }));
  await setTimeout(settleMs);
  const before = await spent();
  const memory = await interleave(sides, { rounds: 5 }, async ({ client }) => {
    await setTimeout(watchMs / 5 / Object.keys(sides).length);
    return residentMegabytes(client.pid);
  });
  const after = await spent();
  const perMinute = (part) =>
    mapValues(after, (now, name) => [((now[part] - before[name][part]) * 60_000) / watchMs]);
  return [
    comparison("An idle bridge's memory", 'MB', memory, 1.25),
    ...(hasProc ? [comparison("An idle bridge's CPU time in a minute", 'ms', perMinute('bridge'))] : []),
    comparison("An idle tab's main-thread time in a minute", 'ms', perMinute('tab')),
  ];
}
