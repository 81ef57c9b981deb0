// Calls and reports follow what the agent meant, as tabs come, go and change page.
import { expect, test } from 'vitest';
import { saveKey } from '../../src/bridge/key.ts';
import { startAgent } from '../support/agent.ts';
import { sharedBrowser } from '../support/browser.ts';
import * as person from '../support/person.ts';
import { join, openPage, paired, press, ran } from '../support/person.ts';
import { startSite } from '../support/site.ts';

const profile = sharedBrowser();

/** A page adds `edit` when the test tells it to. */
function withEdit(agent) {
  const run = () => `edited ${location.pathname}`;
  window.addEdit = () => void agent.tool({ name: 'edit', description: 'Edit.', effect: 'write', run });
}

test('a call waits for the page that the selected tab is going to, though another tab offers the tool', async () => {
  const { context, site, agent, page } = await paired(await profile(), {
    tools: withEdit,
    agent: { skipsTime: true },
  });
  const other = await join(context, site, agent, '/private');
  await other.evaluate('addEdit()');
  await expect.poll(agent.toolNames).toContain('edit');
  await agent.call('session_select_tab', { tab: 't1' });

  await agent.call('go', { text: '/wanted' });
  const edit = agent.call('edit');
  await expect.poll(agent.tabs).toMatchObject([{ page: `${site.url}/wanted` }, {}]);
  await page.evaluate('addEdit()');
  expect(await edit).toBe('edited /wanted');

  await agent.call('go', { text: '/without' });
  await expect.poll(agent.tabs).toMatchObject([{ page: `${site.url}/without` }, {}]);
  const elsewhere = agent.call('edit');
  await agent.call('session_status');
  await agent.skip(5000);
  expect(await elsewhere).toBe('edited /private');
});

test('a closed tab that is still selected is named as the cause, with the tabs to choose from', async () => {
  const { context, site, agent, page } = await paired(await profile(), { agent: { skipsTime: true } });
  const other = await join(context, site, agent, '/b');
  await agent.call('session_select_tab', { tab: 't1' });
  await page.close();
  await expect.poll(agent.tabs).toMatchObject([{ state: 'away' }, {}]);
  const refused = agent.error('add', { text: 'x' });
  expect((await agent.json('session_status')).next).toMatch(/selected tab t1 is away.*session_select_tab/);
  await agent.skip(5000);
  expect(await refused).toMatch(/^not-attached.*selected tab.*session_select_tab.*t2/);
  expect(await ran(other)).toEqual([]);
});

test('a session with a tab counts as connected, whatever becomes of a further code', async () => {
  const { context, site, agent } = await paired(await profile());
  await agent.code();
  const waited = agent.json('session_status', { wait: true });
  const second = await join(context, site, agent, '/b');
  expect(await waited).toMatchObject({ status: 'connected', lastCode: 'not typed yet', tabs: [{}, {}] });
  await person.openDialog(second);
  await press(second, 'Deny');
  await expect
    .poll(() => agent.json('session_status'))
    .toMatchObject({ status: 'connected', lastCode: 'human-denied' });
});

test('an afterReply action that never settles holds no tab for good', async () => {
  const { agent } = await paired(await profile(), {
    tools: (agent) =>
      agent.tool({
        name: 'slide',
        description: 'Starts something endless.',
        effect: 'write',
        run: (_, { afterReply }) => afterReply(() => new Promise(() => {})),
      }),
  });
  await agent.call('slide');
  expect(await agent.call('echo', { text: 'free' })).toBe('free');
});

test('a new code follows a manifest that has come back, and a key that has changed', async () => {
  const site = await startSite({ setup: 'accounts' });
  const [serve] = site.http.listeners('request');
  site.http.removeAllListeners('request').on('request', (_, response) => response.writeHead(503).end());
  const agent = await startAgent(site, { key: '', args: ['--port', String(site.ports[0])] });
  const logIn = async (account: string) => {
    process.env.TABWIRE_HOME = site.home;
    await saveKey(new URL(site.url), (await site.key(account)).key);
  };
  await agent.code();
  await logIn('bob');
  expect(await agent.error('session_connect')).toMatch(/^server-unreachable.*503/);

  site.http.removeAllListeners('request').on('request', serve);
  await site.server.setAgentAccess('ada', true);
  await agent.code();
  const page = await openPage(await profile(), site);
  await person.openDialog(page);
  await person.problem(page).toBe('other-account');

  await logIn('ada');
  await person.allow(page, await agent.code());
  await expect.poll(agent.tabs).toMatchObject([{ owner: 'ADA' }]);
});
