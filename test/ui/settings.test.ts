import { expect, onTestFinished, test } from 'vitest';
import { keyPattern } from '../../src/protocol/key-api.ts';
import { createTabwireServer } from '../../src/server/index.ts';
import { authenticate, clientOf, scopes } from '../server/harness.ts';
import { sharedBrowser } from '../support/browser.ts';
import { shown } from '../support/person.ts';
import { axeViolations, openStage } from './stage.ts';

const freshProfile = sharedBrowser();

/** The stage with a real server behind it, signed in as `user`. */
async function withServer(user: string) {
  const ui = await openStage(await freshProfile());
  const options = { site: ui.url, authenticate, scopes, database: ':memory:', quotas: { keys: 1 } };
  const server = await createTabwireServer(options);
  onTestFinished(() => server.close());
  ui.api = server.handle;
  await ui.page.evaluate(`document.cookie = 'user=${user}'`);
  const open = (within = 'undefined') => ui.page.evaluate(`settings({ server: '/tabwire' }, ${within})`);
  return { ui, server, open, client: clientOf(ui.url) };
}

test('turns access on, makes a key that works and is shown once, and revokes it after asking', async () => {
  const { ui, server, open, client } = await withServer('ada');
  await open();
  await ui.click('Allow AI agents to use my account');
  await ui.click('New key');
  await ui.page.keyboard.type('<i>laptop</i>');
  await ui.click('Change your notes');
  await ui.click('Create key');
  const key = await (await ui.find('[part=new-key] code')).evaluate((code: Element) => code.textContent);
  expect(key).toMatch(keyPattern);
  expect((await client.call('GET /key', { key })).body).toEqual({
    name: '<i>laptop</i>',
    scopes: ['notes:write'],
    access: true,
  });

  await ui.page.browserContext().overridePermissions(ui.url, ['clipboard-read', 'clipboard-sanitized-write']);
  await ui.page.keyboard.press('Enter');
  await ui.find('button', 'Copied');
  expect(await ui.page.evaluate('navigator.clipboard.readText()')).toBe(key);
  await ui.click('Done');
  expect(await ui.text('settings')).not.toContain(key);
  expect(await ui.text('settings')).toContain(`<i>laptop</i>Change your notesEnds in ${key.slice(-4)}`);

  await ui.click('Revoke');
  expect(await ui.focused()).toBe('Cancel');
  expect(await server.keys.list({ account: 'ada' })).toHaveLength(1);
  await ui.click('Revoke key');
  await shown(ui.page, 'settings').toContain('You have no keys yet');
  expect(await ui.focused()).toBe('API keys');
  expect((await client.call('GET /key', { key })).status).toBe(401);
});

test('lists live sessions and ends one, inside an element of the app', async () => {
  const { ui, open, client } = await withServer('bob');
  await client.session('bob');
  await open('document.querySelector("main")');
  await shown(ui.page, 'settings').toContain('AgentKey: laptop · 0 tabs');
  expect(await ui.text('settings')).toContain(`npx tabwire login ${ui.url}`);
  await ui.click('End session');
  await shown(ui.page, 'settings').toContain('No agent has a session');
  expect((await client.call('GET /account', { user: 'bob' })).body.sessions).toEqual([]);
  await ui.page.evaluate('closeSettings()');
  expect(await ui.page.$('main tabwire-ui')).toBeNull();
});

test('gives the reason for a refusal and keeps what was typed, accessibly in light, dark and narrow', async () => {
  const { ui, open, client } = await withServer('cy');
  await client.session('cy');
  await open();
  await ui.click('Revoke');
  await ui.click('New key');
  await ui.page.keyboard.type('second\n');
  expect(await ui.text('problem')).toContain('Revoke one first');
  expect(await (await ui.find('#key-name')).evaluate((input: HTMLInputElement) => input.value)).toBe(
    'second',
  );
  for (const [value, width] of [
    ['light', 900],
    ['dark', 320],
  ] as const) {
    await ui.page.setViewport({ width, height: 1400 });
    await ui.page.emulateMediaFeatures([{ name: 'prefers-color-scheme', value }]);
    expect(await axeViolations(ui.page)).toEqual([]);
    expect(await (await ui.find('.panel')).evaluate((it: Element) => it.scrollWidth - it.clientWidth)).toBe(
      0,
    );
  }
  await ui.page.keyboard.press('Escape');
  expect(await ui.has('settings')).toBe(false);
});

test('says when the person is signed out or the server is down, and never shows a change that failed', async () => {
  const { ui, open } = await withServer('');
  await open();
  expect(await ui.text('problem')).toContain('You are signed out');
  await ui.page.evaluate("document.cookie = 'user=dee'");
  await ui.click('Try again');
  const access = await ui.find('[type=checkbox]');
  ui.api = (_, response) => response.writeHead(502).end('<h1>Bad gateway</h1>');
  await access.click();
  expect(await ui.text('problem')).toContain('did not answer');
  expect(await access.evaluate((box: HTMLInputElement) => box.checked)).toBe(false);
});

test('without a server, shows how to connect and forgets a remembered agent', async () => {
  const ui = await openStage(await freshProfile());
  const grant = { id: 'a'.repeat(32), secret: 'b'.repeat(64) };
  const consent = { destructive: 'ask', readOnly: false, inBrowserAgents: false, exactCapture: false };
  const record = { format: 1, agent: 'Zed', grant, consent, account: null, expires: Date.now() + 86_400_000 };
  await ui.page.evaluate(
    `localStorage['tabwire:remembered:${grant.id}'] = '${JSON.stringify(record)}'; settings({})`,
  );
  expect(await ui.text('settings')).toMatch(/npx tabwire install http.*ZedNeeds no code until/);
  expect(await ui.text('settings')).not.toMatch(/login|API keys/);
  await ui.click('Forget');
  expect(await ui.text('settings')).not.toContain('Zed');
  expect(await ui.page.evaluate('localStorage.length')).toBe(0);
});
