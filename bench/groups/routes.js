// The same call by each way that it can take.
import { join } from 'node:path';
import { connected, forEach, tabwire } from '../contenders.js';
import { freePort } from '../stage.js';
import { figure, interleave, ratio } from '../stats.js';
import { callsPerSecond, check, echo, medianTime } from '../work.js';

const viaToolCall = (client) => ({
  text: (name, args) => client.text('tool_call', { name, arguments: args }),
});

export async function routes(stage) {
  const database = () => join(stage.folder(), 'server.sqlite');
  const cluster = { database: database(), redis: await stage.redis() };
  const port = await freePort();
  const otherNode = (await stage.site({ ...cluster, site: `http://127.0.0.1:${port}` })).url;
  const clients = await forEach(
    {
      plain: {},
      'in the modern protocol': { modern: true },
      'with accounts': { site: { database: database() }, flags: ['--no-relay'] },
      'by the relay': { site: { database: database() }, flags: ['--relay'] },
      'by two relay nodes': { site: { ...cluster, port, otherNode }, flags: ['--relay'] },
    },
    async ({ site, flags, modern }) =>
      (await connected(tabwire(stage, await stage.site(site)), flags, { modern })).client,
  );
  const sides = { 'by `tool_call`': viaToolCall(clients.plain), ...clients };
  const inRounds = (work) => interleave(sides, { rounds: 11, warmUps: 3 }, work);
  const rates = await inRounds((client) => callsPerSecond(client, 3000));
  const { plain, ...echoes } = await inRounds((client) => medianTime(300, () => echo(client)));
  return [
    figure('Echo, plain: direct, legacy protocol, no accounts', 'ms', plain),
    ...Object.entries(echoes).map(([way, times]) =>
      ratio(`Echo ${way}, against plain`, times, plain, way === 'by the relay' ? { atMost: 2 } : undefined),
    ),
    figure('32 calls in flight, plain', 'calls/s', rates.plain),
    ...Object.keys(echoes).map((way) => figure(`32 calls in flight ${way}`, 'calls/s', rates[way])),
  ];
}

export async function screenshots(stage) {
  const clients = await forEach({ direct: '--no-relay', relay: '--relay' }, async (flag) => {
    const site = await stage.site({ screenshot: true, database: join(stage.folder(), 'server.sqlite') });
    return (await connected(tabwire(stage, site), [flag])).client;
  });
  const inRounds = (tool, args) =>
    interleave(clients, { rounds: 9, warmUps: 1 }, (client) =>
      medianTime(1, async () => check((await client.block(tool, args)).data.length > 10_000, 'an image')),
    );
  const [shots, large] = [
    await inRounds('screenshot_viewport'),
    await inRounds('picture', { bytes: 1_500_000 }),
  ];
  return Object.keys(clients).flatMap((path) => [
    figure(`\`screenshot_viewport\` of a page of text, ${path} path`, 'ms', shots[path]),
    figure(`A 1.5 MB PNG that must be made smaller, ${path} path`, 'ms', large[path]),
  ]);
}
