// The four main measurements, with each bridge holding the port itself, or going through another one's hub.
import { connected, contenders, forEach, opened, startHub } from '../contenders.js';
import { comparison, interleave, median, pick, quantile, timed, timesOf } from '../stats.js';
import { callsPerSecond, echo, medianTime, picture } from '../work.js';

async function startToList(contender) {
  let client;
  const ms = await timed(async () => {
    client = await opened(contender);
  });
  await client.kill();
  return ms;
}

async function measure(sides) {
  const starts = await interleave(sides, { rounds: 30, warmUps: 2 }, startToList);
  const clients = await forEach(sides, async (side) => (await connected(side)).client);
  const inRounds = (work) => interleave(clients, { rounds: 15, warmUps: 3 }, work);
  const rates = await inRounds((client) => callsPerSecond(client, 3000));
  const echoes = await inRounds((client) => timesOf(500, () => echo(client)));
  const pictures = await inRounds((client) => medianTime(10, () => picture(client, 700_000)));
  return [
    comparison('Calls, 32 in flight', 'calls/s', rates, 4),
    comparison('Start to tool list', 'ms', starts, 2),
    comparison('A 700 KB PNG from a Blob', 'ms', pictures, 2),
    comparison('Echo, median', 'ms', pick(echoes, median), 1.25),
    comparison(
      'Echo, 99th percentile',
      'ms',
      pick(echoes, (times) => quantile(times, 0.99)),
      1,
    ),
  ];
}

export const direct = async (stage) => measure(await contenders(stage, { withFloor: true }));

export async function throughHub(stage) {
  const sides = await contenders(stage, { withFloor: false });
  await forEach(sides, startHub);
  return measure(sides);
}
