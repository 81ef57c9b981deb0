import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startAgent, textOf } from '../support/agent.ts';
import { sharedBrowser } from '../support/browser.ts';
import { openPage, pair } from '../support/person.ts';
import { lacks, startPostgres } from '../support/services.ts';
import type { SiteOptions } from '../support/site.ts';
import { deploy } from './deployment.ts';

const profile = sharedBrowser();

function tools(agent) {
  window.written = [];
  agent.tool({
    name: 'write',
    effect: 'write',
    description: 'Takes a moment, so that some calls are running whenever a fault comes.',
    input: { type: 'object', properties: { number: { type: 'integer' } } },
    async run({ number }) {
      written.push(number);
      await new Promise((resolve) => setTimeout(resolve, number % 20));
      return `wrote ${number}`;
    },
  });
}

/** Pairs once, and keeps eight writes in flight until `finish`, which checks each answer against what ran. */
async function underLoad(count: 1 | 2, options: SiteOptions = {}) {
  const deployment = await deploy(count, { tools, ...options });
  const agent = await startAgent(deployment.site);
  const page = await openPage(await profile(), deployment.site);
  await pair(page, agent);

  const answers = new Map<number, string>();
  let [sent, done, stopping] = [0, 0, false];
  const writers = Array.from({ length: 8 }, async () => {
    while (!stopping) {
      const number = sent++;
      const result = await agent.raw('write', { number }).catch((error) => {
        stopping = true;
        return { isError: true, content: [{ text: String(error) }] };
      });
      answers.set(number, textOf(result));
      if (!result.isError) done++;
    }
  });

  async function progress(calls = 50) {
    const goal = done + calls;
    await expect.poll(() => done).toBeGreaterThan(goal);
  }

  async function finish() {
    await progress();
    stopping = true;
    await Promise.all(writers);
    const written: number[] = await page.evaluate('written');
    const ran = new Set(written);
    expect(written).toHaveLength(ran.size);
    for (const [number, answer] of answers) {
      const truthful = ran.has(number) ? `wrote ${number}$` : 'not-attached|server-unreachable';
      expect(answer).toMatch(new RegExp(`^(${truthful}|outcome-unknown)`));
    }
    return [...answers.values()].filter((answer) => !answer.startsWith('wrote'));
  }

  await progress();
  return { deployment, progress, finish, failed: () => answers.size - done };
}

describe('no write repeats and no new code is needed', () => {
  test.each(['relay', 'accounts'] as const)('when the only server is killed, twice (%s)', async (setup) => {
    const { deployment, progress, finish } = await underLoad(1, { setup });
    for (let round = 0; round < 2; round++) {
      await deployment.kill(0);
      await deployment.restart(0);
      await progress();
    }
    await finish();
  });

  test('when the server stays away for longer than calls wait', async () => {
    const { deployment, finish, failed } = await underLoad(1);
    await deployment.kill(0);
    await expect.poll(failed).toBeGreaterThan(0);
    await deployment.restart(0);
    expect((await finish()).join()).toContain('outcome-unknown');
  });

  describe.skipIf(lacks('redis', 'postgres'))('on two nodes with PostgreSQL', () => {
    let postgres: Awaited<ReturnType<typeof startPostgres>>;
    beforeAll(async () => {
      postgres = await startPostgres();
    });
    afterAll(() => postgres.stop());
    const twoNodes = async () => underLoad(2, { server: { database: await postgres.database() } });

    test('when PostgreSQL is killed, which the health check shows', async () => {
      const { deployment, finish } = await twoNodes();
      const health = () =>
        expect.poll(async () => (await fetch(`${deployment.nodes[0].url}/healthz`)).status);
      await postgres.kill();
      await health().toBe(503);
      await postgres.start();
      await health().toBe(200);
      await finish();
    });

    test.each([
      ["the bridge's", 0],
      ["the tab's", 1],
    ])('when %s node is killed', async (_, index) => {
      const { deployment, finish } = await twoNodes();
      await deployment.kill(index);
      await finish();
    });

    test('when Redis is killed, twice', async () => {
      const { deployment, progress, finish } = await twoNodes();
      for (let round = 0; round < 2; round++) {
        await deployment.redis.kill();
        await deployment.redis.start();
        await progress();
      }
      await finish();
    });
  });

  test('when every frame is delayed', async () => {
    const { deployment, finish } = await underLoad(1);
    deployment.carry = (frame, deliver) => void setTimeout(deliver, 50, frame);
    expect(await finish()).toEqual([]);
  });

  test('when frames are lost, repeated or changed on the way', async () => {
    const { deployment, progress, finish } = await underLoad(1);
    const { carry } = deployment;
    const mishaps = {
      lost() {},
      repeated: (frame, deliver) => [frame, frame].map(deliver),
      changed: (frame, deliver) => deliver(frame.with(-1, frame.at(-1) ^ 1)),
    };
    const cases = Object.values(mishaps).flatMap((mishap) =>
      ['bridge', 'tab'].map((party) => ({ mishap, party })),
    );
    const gaps = fc.sample(fc.integer({ min: 1, max: 9 }), { seed: 4, numRuns: cases.length });
    for (const [index, { mishap, party }] of cases.entries()) {
      let left = gaps[index];
      deployment.carry = (frame, deliver, { from, binary }) =>
        binary && from === party && --left === 0 ? mishap(frame, deliver) : deliver(frame);
      await expect.poll(() => left).toBeLessThanOrEqual(0);
      await progress();
    }
    deployment.carry = carry;
    await finish();
  });
});
