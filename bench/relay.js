// What one server process holds and forwards. Run by `npm run bench`, or alone:
//   node bench/relay.js [seconds to stay idle]
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import Sqlite from 'libsql';
import { createTabwireServer } from '../dist/node/server.js';
import { bounce, connect, pooled, site, startNode } from './relay-load.js';
import { table } from './report.js';
import { Stage } from './stage.js';

const wantedSessions = 10_000;
const megabytesForThem = 500;
const busyPairs = 64;
const heartbeatMs = 30_000;
const busyMs = 2000;

const count = (number) => number.toLocaleString('en');

/** A session takes two sockets. Where the system allows too few, the row says so and its target shrinks alike. */
function sessionsPossible() {
  const files = Number(process.report.getReport().userLimits?.open_files.soft) || Number.POSITIVE_INFINITY;
  return Math.min(wantedSessions, Math.floor((files - 200) / 2));
}

/** An account with one key, for each session. */
async function enrol(database, total) {
  const server = await createTabwireServer({ site, database, authenticate: () => null });
  const people = [];
  for (let index = 0; index < total; index++) {
    const account = `person${index}`;
    await server.setAgentAccess(account, true);
    people.push({ account, ...(await server.keys.create({ account, name: 'laptop', scopes: [] })) });
  }
  await server.close();
  return people;
}

/** Keys that nobody uses are written directly, since making them one by one would take a minute. */
function fillKeysTo(database, total) {
  const file = new Sqlite(database, { timeout: 10_000 });
  file.exec(`
    with recursive spare(number) as
      (select count(*) + 1 from tabwire_keys union all select number + 1 from spare where number < ${total})
    insert into tabwire_keys (id, account, name, hash, hint, scopes, "createdAt")
    select hex(randomblob(16)), 'person' || (number % 1000), 'spare', lower(hex(randomblob(32))), 'abcd', '[]', 0 from spare`);
  file.close();
}

/** `work` gives how much it did. The rate for each second of the busiest node's CPU holds on a loaded machine too. */
async function rates(name, nodes, work, target) {
  const cpu = () => Promise.all(nodes.map(async (node) => (await node.usage()).cpuSeconds));
  await work(busyMs / 4);
  const [before, start] = [await cpu(), performance.now()];
  const done = await work(busyMs);
  const seconds = (performance.now() - start) / 1000;
  const spent = Math.max(...(await cpu()).map((after, index) => after - before[index]));
  return [
    { name, value: done / seconds, unit: '/s', target },
    { name: `${name}, by the node's CPU time`, value: done / spent, unit: '/s' },
  ];
}

async function idle(node, pairs, seconds) {
  const [before, start] = [await node.usage(), performance.now()];
  let beats = 0;
  let megabytes = 0;
  for (let now = start; now - start < 1000 * seconds; now = performance.now()) {
    const due = Math.floor((pairs.length * (now - start)) / heartbeatMs);
    const turns = Array.from({ length: due - beats }, (_, index) => pairs[(beats + index) % pairs.length]);
    await pooled(turns, 4, (pair) => pair.beat());
    beats = due;
    megabytes = Math.max(megabytes, (await node.usage()).megabytes);
    await sleep(100);
  }
  const { tabs, bridges, cpuSeconds } = await node.usage();
  if (tabs !== pairs.length || bridges !== pairs.length) throw new Error('The relay dropped idle sockets.');
  const name = `${count(pairs.length)} idle relayed sessions, each with a tab and heartbeats`;
  const share = (cpuSeconds - before.cpuSeconds) / ((performance.now() - start) / 1000);
  return [
    {
      name: `${name}: peak memory in ${seconds} s`,
      value: megabytes,
      unit: 'MB',
      target: { atMost: (megabytesForThem * pairs.length) / wantedSessions },
    },
    { name: `${name}: CPU`, value: 100 * share, unit: '% of a core' },
  ];
}

const checkKeys = (node, people) => async (ms) => {
  const until = performance.now() + ms;
  let checked = 0;
  const lane = async () => {
    while (performance.now() < until) await node.ask('GET', 'key', people[checked++ % people.length].key);
  };
  await Promise.all(Array.from({ length: 16 }, lane));
  return checked;
};

/** In 15 s the relay pings every socket. Garbage builds up for minutes, so only a long run shows the highest peak. */
export async function relayBench({ idleSeconds = 15 } = {}) {
  const stage = new Stage();
  const database = join(stage.folder(), 'tabwire.db');

  /** Starts nodes and connects these people's bridges to the first and their tabs to the last, for one measurement. */
  async function on(options, people, measure) {
    const nodes = await Promise.all(options.map((more) => startNode({ database, ...more })));
    try {
      const pairs = [];
      await pooled(people, 8, async (person) => pairs.push(await connect(person, nodes[0], nodes.at(-1))));
      return await measure(nodes, pairs);
    } finally {
      await Promise.all(nodes.map((node) => node.stop()));
    }
  }

  try {
    const people = await enrol(database, wantedSessions);
    const frames = (name, nodes, pairs, target) =>
      rates(name, nodes, (ms) => bounce(pairs.slice(0, busyPairs), ms), target);
    const keys = (total) =>
      on([{}], [], (nodes) =>
        rates(`Key checks over HTTP, ${count(total)} keys in SQLite`, nodes, checkKeys(nodes[0], people)),
      );
    const redis = await stage.redis();
    const rows = [
      await on([{}], people.slice(0, sessionsPossible()), async (nodes, pairs) => [
        ...(await idle(nodes[0], pairs, idleSeconds)),
        ...(await frames('Small frames through that node', nodes, pairs, { atLeast: 20_000 })),
      ]),
      await on([{ redis }, { redis }], people.slice(0, busyPairs), (nodes, pairs) =>
        frames('Small frames through two nodes and Redis', nodes, pairs),
      ),
      await keys(people.length),
    ];
    fillKeysTo(database, 100_000);
    return [...rows.flat(), ...(await keys(100_000))];
  } finally {
    await stage.close();
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  console.log(table(await relayBench({ idleSeconds: Number(process.argv[2]) || undefined })));
}
