import { createServer } from 'node:http';
import { connect } from 'node:net';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createTabwireServer } from '../../dist/node/server.js';
import { randomSecret } from '../../src/protocol/bytes.ts';
import { drawKey } from '../../src/protocol/key-api.ts';
import { startAgent } from '../support/agent.ts';
import { sharedBrowser } from '../support/browser.ts';
import {
  allow,
  connected,
  openDialog,
  openPage,
  pair,
  paired,
  partText,
  press,
  problem,
  ran,
  shown,
  signIn,
  stateOf,
  unpaired,
} from '../support/person.ts';
import { listening } from '../support/scratch.ts';
import { startSite } from '../support/site.ts';
import { paths, settingsOf, stubbornBridge } from './steps.ts';

const profile = sharedBrowser();

describe.each(paths)('on the %s path', (path, setup) => {
  test("the dialog names the key, its scopes and the path, and the tab keeps to the key's scopes", async () => {
    const site = await startSite({ setup });
    const agent = await startAgent(site, { key: (await site.key('ada', ['read'])).key });
    const page = await openPage(await profile(), site);
    const code = await agent.code();
    await openDialog(page);
    await shown(page, 'dialog').toContain('Key: laptop');
    await shown(page, 'dialog').toContain('Read your notes');
    expect(await partText(page, 'dialog')).not.toContain('Change your notes');
    if (path === 'relay') await shown(page, 'relay').toContain('Traffic will take the Fixture relay');
    else await shown(page, 'relay').toBeNull();

    await allow(page, code);
    await expect.poll(agent.tabs).toMatchObject([{ owner: 'ADA', path }]);
    expect(await agent.call('echo', { text: 'hello' })).toBe('hello');
    expect(await agent.error('add', { text: 'milk' })).toMatch(/^forbidden.*lacks the scope "write"/);
    expect(await ran(page)).toEqual([]);
  });

  test('a program that knows the session and the code, but has no pass, attaches no tab', async () => {
    const site = await startSite({ setup });
    const { session, code } = await stubbornBridge(site, (await site.key()).key, { pass: randomSecret() });
    const page = await openPage(await profile(), site);
    await openDialog(page);
    await allow(page, code);
    await problem(page).toBe('wrong-code');
    await unpaired(page);
    expect(session.roster.all.size).toBe(0);
  });

  test('the server has a session from session_connect until either end disconnects', async () => {
    const site = await startSite({ setup });
    const agent = await startAgent(site);
    const sessions = () => expect.poll(async () => (await settingsOf(site)).sessions);
    await agent.toolNames();
    await sessions().toEqual([]);
    const page = await openPage(await profile(), site);
    await pair(page, agent);
    await agent.call('echo', { text: 'one' });
    // Connecting again sends a heartbeat.
    await agent.code();
    await sessions().toMatchObject([{ agent: 'Test Agent', key: { name: 'laptop' }, tabs: 1, calls: 1 }]);

    agent.signal('SIGSTOP');
    await press(page, 'Disconnect');
    await sessions().toEqual([]);
    agent.signal('SIGCONT');
    await agent.code();
    await sessions().toHaveLength(1);
    await agent.client.close();
    await sessions().toEqual([]);
  });
});

test('each thing that is wrong with the account has its own message, and the dialog moves on by itself', async () => {
  const site = await startSite({ setup: 'accounts' });
  const context = await profile();
  const page = await openPage(context, site);
  const agent = await startAgent(site, { key: (await site.key('bob')).key });
  const code = await agent.code();
  await signIn(context, site, '');
  await openDialog(page);
  await problem(page).toBe('signed-out');
  await signIn(context, site, 'ada');
  await problem(page).toBe('access-off');
  await site.server.setAgentAccess('ada', true);
  await problem(page).toBe('other-account');
  expect(await partText(page, 'code')).toBeNull();
  site.intercept = (_, response) => response.writeHead(502).end('<h1>Bad gateway</h1>');
  await problem(page).toBe('server-down');
  site.intercept = undefined;
  await signIn(context, site, 'bob');
  await allow(page, code);
  await expect.poll(agent.tabs).toMatchObject([{ owner: 'BOB' }]);
});

test('an agent that arrives while the dialog is open is never taken for one of another account', async () => {
  const site = await startSite({ setup: 'accounts' });
  const agent = await startAgent(site, { args: ['--no-relay'] });
  const page = await openPage(await profile(), site);
  await openDialog(page);
  await problem(page).toBe('no-bridge');
  const seen = await page.evaluateHandle(() => {
    const root = document.querySelector('tabwire-ui').shadowRoot;
    const kinds = new Set();
    const note = () => kinds.add(root.querySelector('[part~=problem]')?.getAttribute('data-kind'));
    new MutationObserver(note).observe(root, { subtree: true, childList: true, attributes: true });
    return kinds;
  });
  await allow(page, await agent.code());
  await connected(page);
  expect(await seen.evaluate((kinds) => [...kinds])).not.toContain('other-account');
});

test('a tab that was in an earlier session joins a new one', async () => {
  const { context, site, agent, page: earlier } = await paired(await profile(), { setup: 'accounts' });
  await agent.call('session_disconnect');
  await unpaired(earlier);
  await pair(await openPage(context, site, '/second'), agent);
  await press(earlier, 'Connect', 'invitation');
  await connected(earlier);
  await expect.poll(agent.tabs).toHaveLength(2);
});

test('a tab with a server refuses a bridge that has no key', async () => {
  const site = await startSite({ setup: 'accounts' });
  await stubbornBridge(site, (await site.key()).key, { pass: undefined });
  const page = await openPage(await profile(), site);
  await openDialog(page);
  await problem(page).toBe('no-key');
  expect(await partText(page, 'code')).toBeNull();
});

test('the agent is told what is wrong with its key, and what to do', async () => {
  const site = await startSite({ setup: 'accounts' });
  const [revoked, off] = [await site.key('ada'), await site.key('bob')];
  await site.server.keys.revoke({ account: 'ada', id: revoked.id });
  await site.server.setAgentAccess('bob', false);
  const cases = [
    ['', /^key-missing.*\nNext: .*tabwire login/],
    [off.key.slice(0, -3), /^key-invalid.*not a whole key.*\nNext: .*correct TABWIRE_KEY/],
    [revoked.key, /^key-invalid.*It came from TABWIRE_KEY/],
    [drawKey(new URL('https://other.example')), /^key-invalid.*so it was not sent/],
    [off.key, /^access-off.*\nNext: .*settings/],
  ] as const;
  for (const [key, message] of cases) {
    const agent = await startAgent(site, { key });
    const told = await agent.error('session_connect');
    expect(told).toMatch(message);
    expect(told + agent.stderr).not.toMatch(/tw_\w{9}/);
  }
});

test('--relay opens no port, and --no-relay no socket to the server', async () => {
  const site = await startSite({ setup: 'accounts' });
  await (await startAgent(site, { args: ['--relay'] })).code();
  for (const port of site.ports) {
    const refused = await new Promise((resolve) =>
      connect(port, '127.0.0.1', () => resolve({})).on('error', resolve),
    );
    expect(refused).toMatchObject({ code: 'ECONNREFUSED' });
  }
  await (await startAgent(site, { args: ['--no-relay'] })).code();
  expect(site.requests.filter((path) => path.startsWith('/tabwire/relay'))).toHaveLength(1);
});

test('a bridge that finds every port taken pairs over the relay', async () => {
  const taken = await listening(createServer((_, response) => response.writeHead(404).end()));
  const { page, agent } = await paired(await profile(), { setup: 'accounts', ports: [taken] });
  await stateOf(page).toMatchObject({ path: 'relay' });
  expect(await agent.call('echo', { text: 'hello' })).toBe('hello');
});

test("a page on another of the app's origins reaches the relay with the cookie that it has there", async () => {
  const site = await startSite({ setup: 'relay' });
  const other = { ...site, url: site.url.replace('127.0.0.1', 'localhost') };
  const server = await createTabwireServer({ ...site.serverOptions, origins: [other.url] });
  onTestFinished(server.close);
  site.intercept = server.handle;
  site.http.removeAllListeners('upgrade').on('upgrade', server.upgrade);
  const agent = await startAgent(site, { args: ['--origin', other.url] });
  await pair(await openPage(await profile(), other), agent);
  expect(await agent.tabs()).toMatchObject([{ page: `${other.url}/`, path: 'relay' }]);
});
