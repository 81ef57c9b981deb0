import { readdirSync, readFileSync, statSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import type { Page } from 'puppeteer-core';
import { expect, test } from 'vitest';
import { loginCode } from '../../src/protocol/key-api.ts';
import { startAgent } from '../support/agent.ts';
import { sharedBrowser } from '../support/browser.ts';
import { openPage, pair, signIn } from '../support/person.ts';
import { type Site, startSite } from '../support/site.ts';
import { axeViolations } from '../ui/stage.ts';
import { manualClock, startNode } from './harness.ts';
import { runCommand } from './sidecar.ts';

const profile = sharedBrowser();
const run = (verb: string, site: Site, home = site.home) =>
  runCommand([verb, site.url], { TABWIRE_HOME: home });
const keyFiles = ({ home }: Site) =>
  readdirSync(home)
    .filter((name) => name.startsWith('key-'))
    .map((name) => join(home, name));
const keysOf = (site: Site) => site.server.keys.list({ account: 'ada' });
const textOf = (page: Page) => page.$eval('main', (main) => main.textContent);
const click = (page: Page, selector: string) => Promise.all([page.waitForNavigation(), page.click(selector)]);

async function startLogin(site: Site, home?: string) {
  const command = run('login', site, home);
  await expect.poll(() => command.output).toContain('Waiting');
  const [url, code] = command.output.match(/(?<=^ {2})\S+/gm);
  return Object.assign(command, { url, code });
}

const approve = (site: string, fields: object, headers = {}) =>
  fetch(`${site}/tabwire/login`, {
    method: 'POST',
    headers: { cookie: 'user=ada', origin: site, ...headers },
    body: new URLSearchParams({ name: 'laptop', access: 'on', ...fields }),
  });

async function logIn(site: Site, home?: string) {
  const command = await startLogin(site, home);
  await approve(site.url, { code: command.code });
  await command.status;
  return command;
}

test('a key approved in the browser is kept for its owner only, pairs an agent, and is revoked by logout', async () => {
  const site = await startSite({ setup: 'accounts', server: { signIn: '/sign-in?next={return}' } });
  const login = await startLogin(site);
  expect(login.url).not.toContain(login.code.slice(0, 4));
  const context = await profile();
  const page = await context.newPage();
  await page.goto(login.url);
  await click(page, '.primary');
  await signIn(context, site, 'ada');
  await page.goto(site.url + new URL(page.url()).searchParams.get('next'));

  expect(await textOf(page)).toContain('act as ADA');
  await page.type('#code', 'OOPS');
  await page.click('[name="scope:write"]');
  await page.click('[name=access]');
  await click(page, '.primary');
  expect(await textOf(page)).toContain('Type the 12 letters and digits');
  await page.locator('#code').fill(` ${login.code.toLowerCase().replaceAll('-', '\u2011')}`);
  await click(page, '.primary');
  expect(await textOf(page)).toContain('Your terminal has the key');
  expect(await login.status).toBe(0);
  expect(login.output).toMatch(/as ADA\.\nYour agent may:\n {2}- Read your notes\n$/);
  expect(login.output).not.toContain('tw_');
  expect(await keysOf(site)).toMatchObject([{ name: hostname().slice(0, 64), scopes: ['read'] }]);
  if (process.platform !== 'win32') expect(statSync(keyFiles(site)[0]).mode & 0o777).toBe(0o600);

  const agent = await startAgent(site, { key: '' });
  await pair(await openPage(context, site), agent);
  expect(await agent.call('echo', { text: 'hello' })).toBe('hello');

  expect(await run('logout', site).status).toBe(0);
  expect([keyFiles(site), await keysOf(site)]).toEqual([[], []]);
  expect(await agent.error('session_connect')).toMatch(/^key-missing/);
  const again = run('logout', site);
  expect([await again.status, again.output]).toEqual([0, expect.stringContaining('not logged in')]);
});

test('the pages are accessible in light, dark and narrow, and names stay text', async () => {
  const site = await startSite({ setup: 'accounts', server: { name: '<i>Notes</i>' } });
  const context = await profile();
  const page = await context.newPage();
  const name = '"><script>alert(1)</script>';
  for (const user of ['', 'ada']) {
    await signIn(context, site, user);
    await page.goto(`${site.url}/tabwire/login?${new URLSearchParams({ name })}`);
    expect(await textOf(page)).toContain('<i>Notes</i>');
    for (const [value, width] of [
      ['light', 900],
      ['dark', 320],
    ] as const) {
      await page.setViewport({ width, height: 900 });
      await page.emulateMediaFeatures([{ name: 'prefers-color-scheme', value }]);
      expect(await axeViolations(page)).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
    }
  }
  expect(await page.$eval('[name=name]', (input: HTMLInputElement) => input.value)).toBe(name);
  const { headers } = await fetch(page.url());
  expect(headers.get('content-security-policy')).toContain("frame-ancestors 'none'");
});

test('logging in again revokes the earlier key', async () => {
  const site = await startSite({ setup: 'accounts' });
  await logIn(site);
  expect((await logIn(site)).output).toContain('The key from your last login is revoked.');
  const { key } = JSON.parse(readFileSync(keyFiles(site)[0], 'utf8'));
  expect(await keysOf(site)).toMatchObject([{ hint: key.slice(-4) }]);
});

test('a key that cannot be saved is revoked', async () => {
  const site = await startSite({ setup: 'accounts' });
  const login = await logIn(site, join(site.serverOptions.database, 'not a folder'));
  expect([await login.status, await keysOf(site)]).toEqual([1, []]);
  expect(login.output).toContain('Set TABWIRE_HOME');
});

test('login waits out an outage, and logout says when it could not revoke', async () => {
  const site = await startSite({ setup: 'accounts' });
  const outage = (_, response) =>
    response.writeHead(502, { 'content-type': 'text/html' }).end('<h1>Down</h1>');
  site.intercept = outage;
  const login = await startLogin(site);
  await expect.poll(() => login.output).toContain('Still trying');
  site.intercept = undefined;
  await approve(site.url, { code: login.code });
  expect(await login.status).toBe(0);

  site.intercept = outage;
  const logout = run('logout', site);
  expect([await logout.status, keyFiles(site)]).toEqual([1, []]);
  expect(logout.output).toContain('is not revoked');
});

test('a site without accounts says that no login is needed', async () => {
  const login = run('login', await startSite());
  expect([await login.status, login.output]).toEqual([
    1,
    expect.stringContaining('can pair without logging in'),
  ]);
});

test('an approval needs the cookie and the origin, gives one key, and does not outlast its page', async () => {
  const clock = manualClock();
  const node = await startNode({}, clock);
  const secret = 'a'.repeat(64);
  const code = loginCode(secret);
  const claim = async () => (await node.call('POST /login/claim', { body: { secret } })).body;
  expect((await approve(node.url, { code }, { cookie: '' })).status).toBe(401);
  expect((await approve(node.url, { code }, { origin: 'https://other.example' })).status).toBe(403);
  expect(await claim()).toBeNull();

  let unclaimed: Response;
  void approve(node.url, { code }).then((response) => {
    unclaimed = response;
  });
  await expect.poll(() => clock.advance(1000).then(() => unclaimed?.status), { interval: 150 }).toBe(404);
  expect(await unclaimed.text()).toContain('No terminal is waiting');
  expect(await claim()).toBeNull();

  const approved = approve(node.url, { code });
  await expect.poll(claim).toMatchObject({ account: 'ADA' });
  expect([(await approved).status, await claim()]).toEqual([200, null]);
  expect(await node.server.keys.list({ account: 'ada' })).toHaveLength(1);
});
