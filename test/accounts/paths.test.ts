// Which path a public page takes. Every bridge here reaches its server, and the relay, by a proxy and a CA file.
import type { BrowserContext } from 'puppeteer-core';
import { afterAll, describe, expect, test } from 'vitest';
import { startAgent } from '../support/agent.ts';
import { launchChromium, sharedBrowser } from '../support/browser.ts';
import {
  allow,
  connected,
  loaded,
  openDialog,
  openPage,
  partText,
  press,
  problem,
  shown,
  stateOf,
} from '../support/person.ts';
import { lacks, startDisplay } from '../support/services.ts';
import { freePorts } from '../support/site.ts';
import { chromiumArguments, publicSite } from './office.ts';

const [port] = await freePorts(1);
const profile = sharedBrowser(() => launchChromium(chromiumArguments(port)));

async function setLoopback(context: BrowserContext, setting: 'granted' | 'denied') {
  const browser = await context.browser().target().createCDPSession();
  await browser.send('Browser.setPermission', {
    permission: { name: 'loopback-network' },
    browserContextId: context.id,
    setting,
  });
}

function tools(agent) {
  const chip = () =>
    document.querySelector('tabwire-ui')?.shadowRoot.querySelector('[part~=chip]')?.textContent;
  agent.tool({
    name: 'chip',
    effect: 'read',
    description: 'What the chip says.',
    run: () => chip() ?? 'nothing',
  });
}

async function start(context: BrowserContext, args: string[] = []) {
  const site = await publicSite(port, { tools });
  const [agent, page] = await Promise.all([startAgent(site, { args }), openPage(context, site)]);
  const code = await agent.code();
  return { site, agent, page, code };
}

test('where loopback is denied, the dialog says so and pairs over the relay, which a reload keeps', async () => {
  const context = await profile();
  await setLoopback(context, 'denied');
  const { site, agent, page, code } = await start(context);
  const probe = `http://127.0.0.1:${site.ports[0]}/`;
  expect((await fetch(probe, { headers: { origin: site.url } })).status).toBe(204);
  await expect(page.evaluate((url) => fetch(url), probe)).rejects.toThrow('Failed to fetch');

  await openDialog(page);
  await shown(page, 'relay').toContain('Traffic will take the Fixture relay');
  await problem(page).toBe('loopback-denied');
  await allow(page, code);
  await expect.poll(agent.tabs).toMatchObject([{ path: 'relay' }]);
  expect(await agent.call('chip')).toContain('Relay');
  await page.reload();
  await loaded(page);
  await connected(page);
  expect(await agent.call('echo', { text: 'hello' })).toBe('hello');
});

test('where loopback is denied and the bridge keeps off the relay, the dialog says why it cannot pair', async () => {
  const context = await profile();
  await setLoopback(context, 'denied');
  const { page } = await start(context, ['--no-relay']);
  await openDialog(page);
  await problem(page).toBe('relay-off');
  expect(await partText(page, 'code')).toBeNull();
});

test('where loopback is allowed the path is direct, and no call takes the relay before the chip says so', async () => {
  const context = await profile();
  await setLoopback(context, 'granted');
  const { agent, page, code } = await start(context);
  await openDialog(page);
  await allow(page, code);
  await expect.poll(agent.tabs).toMatchObject([{ path: 'direct' }]);
  expect(await agent.call('chip')).toContain('Direct');

  await setLoopback(context, 'denied');
  // The call waits in the bridge, so it is the first thing that the new page hears.
  await agent.call('go', { text: '/next' });
  expect(await agent.call('chip')).toContain('Relay');
  expect(await agent.tabs()).toMatchObject([{ path: 'relay' }]);
});

test('a browser that blocks loopback as Safari does is told so, and pairs over the relay', async () => {
  const { agent, page, code } = await start(await profile());
  await page.evaluate(() => {
    Object.defineProperty(navigator, 'vendor', { value: 'Apple Computer, Inc.' });
    navigator.permissions.query = () => Promise.reject(new TypeError('Unknown permission'));
  });
  await openDialog(page);
  await problem(page).toBe('loopback-blocked');
  await allow(page, code);
  await expect.poll(agent.tabs).toMatchObject([{ path: 'relay' }]);
});

// A headless browser answers its own prompts.
describe.skipIf(lacks('xvfb'))('while a permission prompt stays open', () => {
  let display: Awaited<ReturnType<typeof startDisplay>>;
  afterAll(() => display?.stop());
  const headed = sharedBrowser(async () => {
    display = await startDisplay();
    return launchChromium(chromiumArguments(port), {
      headless: false,
      env: { ...process.env, DISPLAY: display.name },
    });
  });

  test('the dialog, which has explained it beforehand, offers the relay', async () => {
    const { site, agent, page, code } = await start(await headed());
    await openDialog(page);
    await shown(page, 'dialog').toContain('Your browser may ask');
    expect(site.requests).not.toContain('/tabwire/account');
    await press(page, 'Continue');
    await shown(page, 'relay').toContain('Traffic will take');
    await problem(page).toBe('permission-pending');
    await allow(page, code);
    await stateOf(page).toMatchObject({ status: 'connected', path: 'relay' });
    expect(await agent.call('echo', { text: 'hello' })).toBe('hello');
  });

  test('and there is no way to the relay, the dialog points at the prompt', async () => {
    const { page } = await start(await headed(), ['--no-relay']);
    await openDialog(page);
    await press(page, 'Continue');
    await problem(page).toBe('permission-pending');
  });
});
