// Many tools, and many tabs.
import { connected, contenders, forEach, opened, tabwire } from '../contenders.js';
import { findButton } from '../person.js';
import { firstSuccess } from '../stage.js';
import { comparison, figure, interleave, pick, ratio, timed } from '../stats.js';
import { check, echo, medianTime } from '../work.js';

let batches = 0;

async function registerAndList({ client, page }, count) {
  const prefix = `batch${++batches}`;
  const listed = async () => (await client.tools()).filter(({ name }) => name.startsWith(prefix)).length;
  // Like a real client, this reads the list again only when it is told to.
  const until = async (wanted, change) => {
    let seen = client.listChanges;
    await change();
    await firstSuccess(async () => {
      check(client.listChanges > seen, 'a change');
      seen = client.listChanges;
      check((await listed()) === wanted, 'the whole change');
    });
  };
  const register = await timed(() => until(count, () => page.evaluate(`register('${prefix}', ${count})`)));
  const list = await medianTime(5, listed);
  await until(0, () => page.evaluate('withdraw()'));
  return { register, list };
}

export async function manyTools(stage) {
  const sides = await forEach(await contenders(stage, { withFloor: false }), (side) => connected(side));
  const rows = [];
  for (const count of [50, 500]) {
    const times = await interleave(sides, { rounds: 5, warmUps: 1 }, (side) => registerAndList(side, count));
    const each = (step) => pick(times, (time) => time[step]);
    rows.push(
      comparison(`Registering ${count} tools, until the client has them`, 'ms', each('register')),
      comparison(`Listing ${count} tools`, 'ms', each('list')),
    );
  }
  return rows;
}

/** A session of this many tabs, with ten tools each. The first is in front. */
async function session(stage, tabs) {
  const site = await stage.site();
  const contender = tabwire(stage, site);
  const client = await opened(contender);
  const first = await contender.attach(client, '?own=tab0');
  for (let tab = 1; tab < tabs; tab++) {
    const page = await stage.page(`${site.url}/ours?own=tab${tab}`, first.browserContext());
    await (await findButton(page, 'invitation', 'Connect'))();
    await firstSuccess(() => echo(client, `tab${tab}_0`));
  }
  await first.bringToFront();
  return client;
}

export async function manyTabs(stage) {
  const clients = await forEach({ 1: 1, 5: 5, 50: 50 }, (tabs) => session(stage, tabs));
  const inRounds = (count, call) =>
    interleave(clients, { rounds: 15, warmUps: 5 }, (client) => medianTime(count, () => call(client)));
  const echoes = await inRounds(400, (client) => echo(client, 'tab0_0'));
  const listings = await inRounds(20, (client) => client.text('session_list_tabs'));
  return [
    figure('Echo with one tab', 'ms', echoes[1]),
    ratio('Echo with 5 tabs and 50 tools, against one tab', echoes[5], echoes[1], { atMost: 1.2 }),
    ratio('Echo with 50 tabs and 500 tools, against one tab', echoes[50], echoes[1], { atMost: 1.2 }),
    figure('`session_list_tabs` with 5 tabs', 'ms', listings[5]),
    figure('`session_list_tabs` with 50 tabs', 'ms', listings[50]),
  ];
}
