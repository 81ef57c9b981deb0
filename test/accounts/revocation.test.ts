import { describe, expect, test } from 'vitest';
import { startAgent } from '../support/agent.ts';
import { sharedBrowser } from '../support/browser.ts';
import {
  allow,
  connected,
  join,
  loaded,
  openDialog,
  openPage,
  pair,
  paired,
  partText,
  press,
  ran,
  shown,
  signIn,
  unpaired,
} from '../support/person.ts';
import { startSite } from '../support/site.ts';
import { paths, settingsOf, stubbornBridge, tenSecondsPass } from './steps.ts';

const profile = sharedBrowser();

async function revokeKey({ site }) {
  const [{ id }] = await site.server.keys.list({ account: 'ada' });
  await site.server.keys.revoke({ account: 'ada', id });
}

async function switchAccount({ context, site }) {
  await site.key('bob');
  await signIn(context, site, 'bob');
}

const withdrawals = [
  ['revoking the key', revokeKey],
  ['turning access off', ({ site }) => site.server.setAgentAccess('ada', false)],
  ['signing out', ({ context, site }) => signIn(context, site, '')],
  ['switching account', switchAccount],
] as const;

const stored = (page) => page.evaluate(() => Object.keys({ ...localStorage, ...sessionStorage }));

describe.each(paths)('on the %s path', (path, setup) => {
  test.each(withdrawals)(
    'ten seconds after %s, a bridge that does not cooperate runs nothing',
    async (_, withdraw) => {
      const [context, site] = [await profile(), await startSite({ setup })];
      const bridge = await stubbornBridge(site, (await site.key()).key);
      const page = await openPage(context, site);
      await openDialog(page);
      await allow(page, bridge.code);
      await expect.poll(() => bridge.session.roster.listed).toMatchObject([{ path }]);
      await bridge.add('before');

      await withdraw({ context, site });
      await tenSecondsPass(page);
      await expect(bridge.add('after')).rejects.toBeDefined();
      await unpaired(page);
      expect(await ran(page)).toEqual(['add before']);
      expect(await stored(page)).toEqual(['ran']);
    },
  );

  test.each([
    ['revoking the key', revokeKey],
    ['switching account', switchAccount],
  ])('%s ends the session in every tab, and the agent learns of it', async (_, withdraw) => {
    const { context, site, agent, page } = await paired(await profile(), { setup });
    const second = await join(context, site, agent, '/second');
    const [{ id: tab }] = await agent.tabs();
    await withdraw({ context, site });
    await tenSecondsPass(page);
    // The tab's refusal may be overtaken by the other tab's goodbye, or by the relay dropping the bridge.
    expect(await agent.error('add', { text: 'after', tab })).toMatch(
      /^(forbidden|key-invalid|outcome-unknown|not-attached)/,
    );
    await Promise.all([unpaired(page), unpaired(second)]);
    expect(await ran(page)).toEqual([]);
    await expect.poll(agent.tabs).toEqual([]);
  });

  test('signing out stops a tool that is running and withdraws a question, in real time', async () => {
    const { context, site, agent, page } = await paired(await profile(), { setup });
    void agent.raw('hold', { text: 'long' }).catch(() => {});
    const asked = agent.error('publish');
    await shown(page, 'question').not.toBeNull();
    await signIn(context, site, '');
    expect(await asked).toMatch(/^forbidden.*signed out/);
    await expect.poll(() => ran(page)).toEqual(['hold long', 'aborted long']);
    await shown(page, 'question').toBeNull();
  });

  test('a tab that loads under another account forgets the pairing, also for the first account', async () => {
    const { context, site, page } = await paired(await profile(), { setup });
    await switchAccount({ context, site });
    await page.reload();
    await loaded(page);
    await expect.poll(() => stored(page)).toEqual([]);
  });

  test.each([
    ['is down', (request) => request.socket.destroy()],
    [
      'answers with a sign-in page',
      (_, response) => response.writeHead(401, { 'content-type': 'text/html' }).end('<h1>Sign in</h1>'),
    ],
    [
      "answers with the app's own page",
      (_, response) => response.writeHead(200, { 'content-type': 'text/html' }).end('<h1>App</h1>'),
    ],
  ])('while the server %s nothing runs, and afterwards no new code is needed', async (_, outage) => {
    const { site, agent, page } = await paired(await profile(), { setup });
    const late = await startAgent(site);
    site.intercept = outage;
    await tenSecondsPass(page);
    expect(await agent.error('add', { text: 'during' })).toMatch(/^server-unreachable.*Nothing ran/);
    expect(await late.error('session_connect')).toMatch(/^server-unreachable/);
    // This sends a heartbeat, which fails too.
    await agent.code();
    await page.reload();
    await loaded(page);

    site.intercept = undefined;
    await connected(page);
    await expect.poll(agent.tabs).toMatchObject([{ state: 'visible' }]);
    await agent.call('add', { text: 'after' });
    expect(await ran(page)).toEqual(['add after']);
  });
});

test('a key from the settings panel pairs an agent, whose session the panel lists and ends', async () => {
  const site = await startSite({ setup: 'relay' });
  const page = await openPage(await profile(), site);
  const openSettings = () => page.evaluate('void agent.openSettings()');
  await openSettings();
  await press(page, 'Allow AI agents to use my account');
  await press(page, 'New key');
  await page.keyboard.type('desk');
  await press(page, 'Change your notes');
  await press(page, 'Create key');
  await shown(page, 'new-key').toMatch(/tw_\w+/);
  const [key] = /tw_[0-9a-f]{72}/.exec(await partText(page, 'new-key'));
  await page.keyboard.press('Escape');
  expect(JSON.stringify(await settingsOf(site))).not.toContain(key);

  const agent = await startAgent(site, { key });
  await pair(page, agent);
  expect(await agent.call('add', { text: 'milk' })).toBe('added');
  await openSettings();
  await shown(page, 'settings').toContain('Test AgentKey: desk');
  await press(page, 'End session');
  await unpaired(page);
  await expect.poll(() => agent.json('session_status')).toMatchObject({ status: 'ended' });

  await press(page, 'Revoke');
  await press(page, 'Revoke key');
  await shown(page, 'settings').toContain('You have no keys yet');
  expect(await agent.error('session_connect')).toMatch(/^key-invalid/);
});
