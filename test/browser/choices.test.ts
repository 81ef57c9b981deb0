// What the person has decided stays decided: in later tabs, later sessions and other frames.
import { expect, test } from 'vitest';
import { startAgent } from '../support/agent.ts';
import { sharedBrowser } from '../support/browser.ts';
import * as person from '../support/person.ts';
import { openDialog, openPage, paired, press, ran, shown, stateOf, unpaired } from '../support/person.ts';
import { startSite } from '../support/site.ts';

const profile = sharedBrowser();

test('a remembered agent starts with the limits that it last had', async () => {
  const { agent, page } = await paired(await profile(), {
    options: () => ({ restorePoint: { document: () => 'notes', save() {} } }),
    choose: ['Ask me each time', 'Read only', 'Remember this agent'],
  });
  await expect.poll(() => person.stored(page)).toContain('tabwire:remembered');
  async function again(readOnly: boolean, toggle?: string) {
    await agent.call('session_disconnect');
    await unpaired(page);
    await agent.code();
    await openDialog(page);
    await shown(page, 'dialog').toContain('needs no code');
    if (toggle) await press(page, toggle, 'options');
    await press(page, 'Allow', 'dialog');
    await stateOf(page).toMatchObject({ status: 'connected', consent: { readOnly, destructive: 'ask' } });
  }
  await again(true);
  await again(false, 'Read only');
  await again(false);
});

test('a session that is narrowed to read only invites later tabs as read only', async () => {
  const { context, site, agent, page } = await paired(await profile());
  const second = await person.join(context, site, agent, '/b');
  await person.pair(second, agent, ['Read only']);
  await stateOf(second).toMatchObject({ consent: { readOnly: true } });
  await person.reload(page);
  await person.connected(page);
  const later = await openPage(context, site, '/later');
  await press(later, 'Connect', 'invitation');
  await stateOf(later).toMatchObject({ status: 'connected', consent: { readOnly: true } });
});

test('the agent learns no address from a paused tab, and no query from a page without tools', async () => {
  const { site, agent, page } = await paired(await profile(), { path: '/list?sort=name' });
  const before = { page: `${site.url}/list?sort=name`, title: 'Page /list' };
  await press(page, 'Pause');
  await page.goto(`${site.url}/diary?day=1`);
  await expect.poll(agent.tabs).toMatchObject([{ id: 't2', state: 'paused', ...before }]);
  await press(page, 'Resume');
  await expect.poll(agent.tabs).toMatchObject([{ page: `${site.url}/diary?day=1`, title: 'Page /diary' }]);

  await page.goto(`${site.url}/bare?token=abc#code=xyz`);
  await expect.poll(agent.tabs).toMatchObject([{ page: `${site.url}/bare` }]);
  expect(await agent.error('echo', { text: '', tab: 't1' })).toMatch(/\/bare\)/);
});

test('a pairing ends when `account` stops naming anyone, and waits while a page is finding out', async () => {
  const { agent, page } = await paired(await profile(), {
    options: () => {
      window.user = location.pathname === '/slow' ? undefined : 'ada';
      return { account: () => window.user };
    },
  });
  await agent.call('go', { text: '/slow' });
  expect(await agent.error('add', { text: 'early' })).toMatch(/^forbidden.*not know yet/);
  await page.evaluate('user = "ada"');
  await agent.call('add', { text: 'in' });
  await page.evaluate('user = undefined');
  expect(await agent.error('add', { text: 'out' })).toMatch(/^forbidden.*signed out/);
  await unpaired(page);
  expect(await ran(page)).toEqual(['add in']);
});

test('`disconnect` in a tab that is not paired ends the session of the others', async () => {
  const { context, site, agent, page } = await paired(await profile());
  const other = await openPage(context, site, '/sign-out');
  await shown(other, 'invitation').not.toBeNull();
  await other.evaluate('agent.disconnect()');
  await unpaired(page);
  await shown(other, 'invitation').toBeNull();
  await expect.poll(() => agent.json('session_status')).toMatchObject({ status: 'ended' });
});

test('once an invitation has found the agent gone, no further tab is invited', async () => {
  const { context, site, agent, page } = await paired(await profile());
  await page.close();
  await agent.client.close();
  const first = await openPage(context, site, '/a');
  await press(first, 'Connect', 'invitation');
  await person.problem(first).toBe('agent-gone');
  expect(await person.stored(first)).toContain('quiet\\":true');
});

test('a frame keeps its pairing when another frame of the page loads', async () => {
  const site = await startSite({ policy: "script-src 'self'" });
  const agent = await startAgent(site);
  const page = await openPage(await profile(), site, '/bare');
  async function addFrame(src: string) {
    await page.evaluate((src) => {
      document.body.prepend(
        Object.assign(document.createElement('iframe'), { src, width: 780, height: 560 }),
      );
    }, src);
    const frame: any = await page.waitForFrame((each) => each.url().endsWith(src));
    await person.loaded(frame);
    return Object.assign(frame, { bringToFront() {}, keyboard: page.keyboard });
  }
  const first = await addFrame('/first');
  await person.pair(first, agent);
  const second = await addFrame('/second');
  await openDialog(second);
  await person.problem(second).toBe('no-bridge');
  await first.evaluate('location.reload()');
  await expect.poll(agent.tabs).toMatchObject([{ id: 't2', page: `${site.url}/first` }]);
  await unpaired(second);
});

test('a tab stores its grant only once it holds the lock that tells it from a copy', async () => {
  const options = () => {
    const request = navigator.locks.request.bind(navigator.locks);
    navigator.locks.request = (name, how, granted) =>
      new Promise((resolve) => setTimeout(resolve, 1500)).then(() =>
        request(name, how, (lock) => {
          window.storedEarly = 'tabwire:tab' in sessionStorage;
          return granted(lock);
        }),
      );
  };
  const { context, site, agent, page } = await paired(await profile(), { options });
  for (const each of [page, await person.join(context, site, agent, '/b')])
    await person.inPage(each, () => window.storedEarly).toBe(false);
});
