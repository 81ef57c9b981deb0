// From what the person or the agent does, to the first call that works in the new tab.
import { setTimeout } from 'node:timers/promises';
import { opened, tabwire } from '../contenders.js';
import { findButton, now, typeCode } from '../person.js';
import { firstSuccess } from '../stage.js';
import { figure, timed } from '../stats.js';
import { echo } from '../work.js';

async function clickToCall(click, call) {
  // A person takes longer than this to read the dialog.
  await setTimeout(300);
  const [clickedAt, answeredAt] = await Promise.all([click(), firstSuccess(call).then(now)]);
  return answeredAt - clickedAt;
}

export async function pairing(stage) {
  const site = await stage.site();
  const times = { first: [], code: [], allow: [], join: [], handOff: [] };
  for (let round = 0; round < 12; round++) {
    let client;
    const newcomer = tabwire(stage, { ...site, home: stage.folder() });
    times.first.push(await timed(async () => (client = await opened(newcomer))));
    times.code.push(await timed(() => client.text('session_connect')));

    const page = await stage.page(`${site.url}/ours`);
    times.allow.push(await clickToCall(await typeCode(page, client), () => echo(client)));

    const second = await stage.page(`${site.url}/ours?own=joined`, page.browserContext());
    const connect = await findButton(second, 'invitation', 'Connect');
    times.join.push(await clickToCall(connect, () => echo(client, 'joined_0')));

    // The click lets the page open a tab without asking.
    await page.bringToFront();
    await page.click('p');
    times.handOff.push(
      await timed(async () => {
        await client.text('open', { url: '/ours?own=handed' });
        await firstSuccess(() => echo(client, 'handed_0'));
      }),
    );
    await page.browserContext().close();
    await client.kill();
  }
  return [
    figure('The very first start to tool list, with the manifest to fetch', 'ms', times.first),
    figure('`session_connect` to a code', 'ms', times.code),
    figure('Allow clicked to the first call', 'ms', times.allow, { atMost: 150 }),
    figure('Connect clicked in a second tab to its first call', 'ms', times.join),
    figure('`openTab` to the first call in that tab', 'ms', times.handOff),
  ];
}
