// How long an agent goes without its tab, when the hub is killed or the page reloads.
import { setTimeout } from 'node:timers/promises';
import { connected, contenders, forEach, startHub } from '../contenders.js';
import { firstSuccess } from '../stage.js';
import { comparison, figure, interleave, pick, timed } from '../stats.js';
import { check, echo } from '../work.js';

const trials = 30;

/** The survivor of one trial is the hub of the next. */
async function killHub(side, hidden) {
  const { client, page } = await connected(side.contender);
  if (hidden) await (await page.browserContext().newPage()).bringToFront();
  await firstSuccess(async () =>
    check((await page.evaluate(() => document.hidden)) === hidden, 'it to hide'),
  );
  const write = client.text('slow_write').catch(() => 'failed');
  await firstSuccess(async () => check(await page.evaluate(() => window.writes), 'the write to start'));
  // The browser is still busy with the new tabs for a moment.
  await setTimeout(150);

  const ms = await timed(() => Promise.all([side.hub.kill(), firstSuccess(() => echo(client))]));
  const writes = await page.evaluate(() => dispatchEvent(new Event('finish')) && window.writes);
  const kept = (await write) === 'written' && writes === 1;
  await page.browserContext().close();
  side.hub = client;
  return { ms, kept };
}

export async function takeover(stage) {
  const sides = await forEach(await contenders(stage, { withFloor: false }), async (contender) => ({
    contender,
    hub: await startHub(contender),
  }));
  const rows = [];
  for (const state of ['visible', 'hidden']) {
    const outcomes = await interleave(sides, { rounds: trials }, (side) => killHub(side, state === 'hidden'));
    const times = pick(outcomes, ({ ms }) => ms);
    const kept = (name) => outcomes[name]?.filter((outcome) => outcome.kept).length;
    rows.push(
      { ...comparison(`Hub killed to next call, tab ${state}`, 'ms', times, 10), target: { atMost: 100 } },
      {
        ...figure(`The worst of ${trials} trials, tab ${state}`, 'ms', [Math.max(...times.tabwire)], {
          atMost: 333,
        }),
        peer: times.peer && Math.max(...times.peer),
      },
      {
        ...figure(
          `Writes in flight that returned their result, tab ${state}`,
          `of ${trials}`,
          [kept('tabwire')],
          {
            atLeast: trials,
          },
        ),
        peer: kept('peer'),
      },
    );
  }
  return rows;
}

async function reloadToCall({ client, page }) {
  const before = await client.text('load');
  await setTimeout(200);
  return timed(async () => {
    await page.evaluate(() => location.reload());
    await firstSuccess(async () => check((await client.text('load')) !== before, 'the new page'));
  });
}

export async function reload(stage) {
  const sides = await forEach(await contenders(stage, { withFloor: false }), (side) => connected(side));
  await reloadToCall(sides.tabwire);
  const before = sides.tabwire.client.listChanges;
  const times = await interleave(sides, { rounds: 20, warmUps: 1 }, reloadToCall);
  const changes = sides.tabwire.client.listChanges - before;
  return [
    comparison('Reload to a working call', 'ms', times, 1),
    figure('Changes to the tool list that those reloads announced', '', [changes], { atMost: 0 }),
  ];
}
