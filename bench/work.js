// The calls that are timed. Each checks its answer, so that a fast wrong one does not count.
import { median, timed, timesOf } from './stats.js';

export function check(holds, what) {
  if (!holds) throw new Error(`Expected ${what}.`);
}

let sent = 0;

export async function echo(client, tool = 'echo') {
  const text = `Hello, number ${++sent}`;
  check((await client.text(tool, { text })) === text, 'the same text back');
}

export const medianTime = async (count, work) => median(await timesOf(count, work));

export async function callsPerSecond(client, count) {
  let left = count;
  const keepCalling = async () => {
    while (left-- > 0) await echo(client);
  };
  return (1000 * count) / (await timed(() => Promise.all(Array.from({ length: 32 }, keepCalling))));
}

export async function picture(client, bytes) {
  const { data } = await client.block('picture', { bytes });
  check(data.startsWith('iVBORw0KGgo') && Math.abs((data.length * 0.75) / bytes - 1) < 0.02, 'the whole PNG');
}
