// Files into the tab and out again, while the agent goes on calling.
import { createHash, randomBytes } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { connected, tabwire } from '../contenders.js';
import { figure, median, timed } from '../stats.js';
import { residentMegabytes } from '../usage.js';
import { check, echo } from '../work.js';

async function hashOf(path) {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path)) hash.update(chunk);
  return hash.digest('hex');
}

async function transfer(client, megabytes, move) {
  const echoes = [];
  let peak = 0;
  let moving = true;
  const meanwhile = async () => {
    do {
      echoes.push(await timed(() => echo(client)));
      peak = Math.max(peak, residentMegabytes(client.pid));
      await setTimeout(10);
    } while (moving);
  };
  const [ms] = await Promise.all([timed(move).finally(() => (moving = false)), meanwhile()]);
  return { rate: (1000 * megabytes) / ms, echo: median(echoes), peak };
}

async function roundTrips(stage, site, flags, megabytes) {
  const folder = stage.folder();
  const path = join(folder, 'data.bin');
  await writeFile(path, Array(megabytes).fill(randomBytes(1e6)));
  const hash = await hashOf(path);
  const { client, page } = await connected(tabwire(stage, site), ['--allow-dir', folder, ...flags]);
  const before = residentMegabytes(client.pid);
  const [inwards, outwards] = [[], []];
  for (let round = 0; round < 5; round++) {
    let saved;
    inwards.push(await transfer(client, megabytes, () => client.text('keep', { file: { path } })));
    outwards.push(
      await transfer(client, megabytes, async () => ({ saved } = JSON.parse(await client.text('hand_back')))),
    );
    check((await hashOf(saved)) === hash, 'the same file back');
    await rm(saved);
  }
  await page.browserContext().close();
  await client.kill();
  const growth = Math.max(...[...inwards, ...outwards].map(({ peak }) => peak)) - before;
  return { growth, ways: Object.entries({ 'into the tab': inwards, 'out of the tab': outwards }) };
}

export async function files(stage) {
  const plain = await stage.site();
  const relayed = await stage.site({ database: join(stage.folder(), 'server.sqlite') });
  const rates = (name, { ways }, target) =>
    ways.map(([way, moves]) =>
      figure(
        `${name} ${way}`,
        'MB/s',
        moves.map(({ rate }) => rate),
        target,
      ),
    );
  const small = await roundTrips(stage, plain, [], 20);
  const large = await roundTrips(stage, plain, [], 200);
  return [
    ...rates('20 MB', small),
    ...rates('200 MB', large, { atLeast: 100 }),
    ...large.ways.map(([way, moves]) =>
      figure(
        `Echo while 200 MB goes ${way}`,
        'ms',
        moves.map(({ echo }) => echo),
        { atMost: 20 },
      ),
    ),
    figure("The bridge's growth over five such round trips", 'MB', [large.growth], { atMost: 64 }),
    ...rates('20 MB by the relay', await roundTrips(stage, relayed, ['--relay'], 20)),
  ];
}
