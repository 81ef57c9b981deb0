// Arguments and results from small to as large as MCP clients read.
import { connected, contenders, forEach } from '../contenders.js';
import { rowsOf } from '../page/tools.js';
import { comparison, interleave } from '../stats.js';
import { check, medianTime, picture } from '../work.js';

const sizes = [
  ['1 KB', 1000, 200],
  ['80 KB', 80_000, 20],
  ['800 KB', 800_000, 5],
  ['8 MB', 8_000_000, 1],
];

/** The peer drops a tab that sends more than this, and has no flag to change that. */
const peerResultBytes = 1e6;

export async function payloads(stage) {
  const clients = await forEach(
    await contenders(stage, { withFloor: true }),
    async (side) => (await connected(side, ['--max-result', '9437184'])).client,
  );
  const { peer, ...withoutPeer } = clients;
  const compare = async (name, count, call, sides = clients) =>
    comparison(
      name,
      'ms',
      await interleave(sides, { rounds: 9, warmUps: 2 }, (client) => medianTime(count, () => call(client))),
    );
  const rows = [];
  for (const [label, bytes, count] of sizes) {
    const sent = rowsOf(bytes);
    const { length } = JSON.stringify(sent);
    rows.push(
      await compare(`${label} of JSON to the tab`, count, async (client) =>
        check(Number(await client.text('take', { rows: sent })) === sent.length, 'every row to arrive'),
      ),
      await compare(
        `${label} of JSON from the tab`,
        count,
        async (client) => check((await client.text('give', { bytes })).length === length, 'every row back'),
        bytes > peerResultBytes ? withoutPeer : clients,
      ),
    );
  }
  rows.push(await compare('A 70 KB PNG from a Blob', 20, (client) => picture(client, 70_000)));
  return rows;
}
