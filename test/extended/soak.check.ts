// Real bridges, tabs, relay nodes and Redis under steady writes, while they are killed, frozen and reloaded.
import { execFileSync } from 'node:child_process';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { deploy } from '../accounts/deployment.ts';
import { type Agent, startAgent, textOf } from '../support/agent.ts';
import { sharedBrowser } from '../support/browser.ts';
import { freeze, join, openPage, pair, reload } from '../support/person.ts';
import { startSite } from '../support/site.ts';

const minutes = Number(process.env.SOAK_MINUTES ?? 20);
const callsPerMinute = 50_000;
const writersPerTab = 16;
const profile = sharedBrowser();

/** Each writer numbers its writes. The tab keeps the last number across reloads, and answers with the one before. */
const tools = (agent) =>
  agent.tool({
    name: 'write',
    description: 'Notes a number.',
    effect: 'write',
    input: { type: 'object', properties: { writer: { type: 'string' }, number: { type: 'integer' } } },
    run({ writer, number }) {
      const before = Number(sessionStorage[writer] ?? 0);
      if (before >= number) sessionStorage.repeats = `${writer} ${number}`;
      sessionStorage[writer] = number;
      return before;
    },
  });

const outcomes: Record<string, number> = {};
const untruths: string[] = [];

/** Returns what stops the writers, once each of their calls has settled. */
function write(lane: string, agent: Agent, tab?: string) {
  let stopping = false;
  const writers = Array.from({ length: writersPerTab }, async (_, index) => {
    let mayBeLast = [0];
    for (let number = 1; !stopping; number++) {
      const [result] = await Promise.all([
        agent.raw('write', { writer: `w${index}`, number, tab }),
        setTimeout(50),
      ]);
      const outcome = result.isError ? textOf(result).split(':')[0] : 'done';
      outcomes[`${lane} ${outcome}`] = (outcomes[`${lane} ${outcome}`] ?? 0) + 1;
      if (outcome === 'done' && !mayBeLast.includes(Number(textOf(result))))
        untruths.push(`${lane} ${number}`);
      if (outcome === 'done') mayBeLast = [number];
      if (outcome === 'outcome-unknown') mayBeLast.push(number);
    }
  });
  return async () => {
    stopping = true;
    await Promise.all(writers);
  };
}

/** One tab that lives throughout, and one that is reloaded. */
async function session(lane: string, site) {
  const [agent, context] = await Promise.all([startAgent(site), profile()]);
  const steady = await openPage(context, site);
  await pair(steady, agent);
  const restless = await join(context, site, agent, '/restless');
  await agent.call('session_select_tab', { tab: 't2' });
  return { agent, steady, restless, stops: [write(lane, agent, 't1'), write(lane, agent)] };
}

const residentMb = (pid: number) => Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)])) / 1024;

async function heapMb(page) {
  const devtools = await page.createCDPSession();
  await devtools.send('HeapProfiler.collectGarbage');
  const { usedSize, embedderHeapUsedSize } = await devtools.send('Runtime.getHeapUsage');
  await devtools.detach();
  return (usedSize + embedderHeapUsedSize) / 2 ** 20;
}

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

test('no write repeats, every call settles, and memory stays flat', {
  timeout: (minutes + 5) * 60_000,
}, async () => {
  const deployment = await deploy(2, { tools });
  deployment.traffic.push = () => 0;
  const direct = await session('direct', await startSite({ tools }));
  const relay = await session('relay', deployment.site);
  const deadline = Date.now() + minutes * 60_000;
  const faults: Record<string, number> = {};
  const every = async (seconds: number, name: string, action: () => Promise<unknown>) => {
    for (
      faults[name] = 0;
      await setTimeout(seconds * 1000, Date.now() + seconds * 1000 < deadline);
      faults[name]++
    ) {
      await action();
    }
  };

  const shared = await startSite({ tools });
  const sharedProfile = await profile();
  let hub = await startAgent(shared);
  await hub.code();
  await hub.call('session_disconnect');
  async function killHub() {
    const [agent, page] = await Promise.all([startAgent(shared), openPage(sharedProfile, shared)]);
    await pair(page, agent);
    const stop = write('follower', agent);
    await setTimeout(2000);
    hub.signal('SIGKILL');
    await setTimeout(2000);
    await stop();
    expect(await page.evaluate('sessionStorage.repeats')).toBeUndefined();
    await agent.call('session_disconnect');
    await page.close();
    hub = agent;
  }

  const samples: Record<string, number>[] = [];
  await Promise.all([
    every(7, 'reloads', () => Promise.all([reload(direct.restless), reload(relay.restless)])),
    every(23, 'freezes', async () => {
      const thaws = await Promise.all([freeze(direct.steady), freeze(relay.steady)]);
      await setTimeout(500);
      await Promise.all(thaws.map((thaw) => thaw()));
    }),
    every(19, 'hubs killed', killHub),
    every(41, 'relay nodes killed', () => deployment.kill(1).then(() => deployment.restart(1))),
    every(97, 'Redis killed', () => deployment.redis.kill().then(deployment.redis.start)),
    every(10, 'memory samples', async () =>
      samples.push({
        'direct bridge': residentMb(direct.agent.pid),
        'relayed bridge': residentMb(relay.agent.pid),
        'relay node': residentMb(deployment.nodes[0].child.pid),
        'direct tab': await heapMb(direct.steady),
        'relayed tab': await heapMb(relay.steady),
      }),
    ),
  ]);
  await Promise.all([...direct.stops, ...relay.stops].map((stop) => stop()));

  // The first quarter is the heaps finding their size.
  const quarter = (name: string, at: number) =>
    median(
      samples.slice((samples.length * at) / 4, (samples.length * (at + 1)) / 4).map((each) => each[name]),
    );
  const memory = Object.keys(samples[0]).map((name) => ({
    name,
    early: quarter(name, 1),
    late: quarter(name, 3),
  }));
  console.log(faults, outcomes);
  console.table(memory);

  for (const page of [direct.steady, direct.restless, relay.steady, relay.restless]) {
    expect(await page.evaluate('sessionStorage.repeats')).toBeUndefined();
  }
  expect(untruths).toEqual([]);
  expect(outcomes['direct done'] + outcomes['relay done']).toBeGreaterThanOrEqual(minutes * callsPerMinute);
  for (const { name, early, late } of memory) expect(late, name).toBeLessThan(early * 1.1 + 1);
});
