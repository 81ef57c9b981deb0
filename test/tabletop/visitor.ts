// What a person does on Tabletop's own pages, with real input events.
import type { BrowserContext, Page } from 'puppeteer-core';
import { expect, onTestFinished } from 'vitest';
import { type Agent, type AgentOptions, startAgent } from '../support/agent.ts';
import { allow, press, shown } from '../support/person.ts';
import { scratch } from '../support/scratch.ts';
import { type App, password } from './app.ts';

/** Opens a page. Any error that it throws, and any breach of its own policy, fails the test. */
export async function visit(context: BrowserContext, url: string) {
  const page = await context.newPage();
  const faults: string[] = [];
  page.on('pageerror', (error) => faults.push(String(error)));
  await page.evaluateOnNewDocument(() =>
    addEventListener('securitypolicyviolation', ({ blockedURI }) => reportError(`Blocked: ${blockedURI}`)),
  );
  onTestFinished(() => expect(faults).toEqual([]));
  await page.setViewport({ width: 1280, height: 800 });
  await page.goto(url);
  return page;
}

/** Opens a page as a new account. */
export async function newcomer(context: BrowserContext, app: App, path = '/play') {
  const account = await app.signUp('Host');
  const [name, value] = account.cookie.split('=');
  await context.setCookie({ name, value, domain: 'localhost', path: '/' });
  return { account, page: await visit(context, app.site + path) };
}

/** Clicks the first button or link of this name, once it is there and enabled. */
export async function click(page: Page, name: string, within = '') {
  await page.bringToFront();
  const control = await page.waitForFunction(
    (name, within) =>
      [...document.querySelectorAll(`${within} :is(button:enabled, a)`)].find(
        (each) => each.checkVisibility() && (each.ariaLabel ?? each.textContent ?? '').trim() === name,
      ),
    { polling: 20 },
    name,
    within,
  );
  await (control as any).asLocator().click();
}

export const textsOf = (page: Page, selector: string) =>
  page.$$eval(selector, (all) => all.map((each) => each.textContent));

export const sees = (page: Page, selector: string) =>
  expect.poll(async () => (await textsOf(page, selector)).join('\n'));

export async function signUp(page: Page, name: string) {
  await page.bringToFront();
  await page.waitForSelector('[name=name]');
  await page.type('[name=name]', name);
  await page.type('[name=email]', `${crypto.randomUUID()}@example.com`);
  await page.type('[name=password]', password);
  await Promise.all([page.waitForNavigation(), click(page, 'Create account')]);
}

const everyScope = ['See your projects', 'Create and change', 'Open tables', 'Publish and delete'];

/** Turns agent access on in the settings, and returns a new key with these scopes. */
export async function makeKey(page: Page, scopes = everyScope) {
  await click(page, 'Account');
  await click(page, 'Settings');
  await press(page, 'Allow AI agents to use my account');
  await press(page, 'New key');
  await shown(page, 'settings').toContain('Key name');
  await page.type('tabwire-ui >>> #key-name', 'laptop');
  for (const scope of scopes) await press(page, scope);
  await press(page, 'Create key');
  await shown(page, 'new-key').not.toBeNull();
  return page.$eval('tabwire-ui >>> [part=new-key] code', (code) => code.textContent);
}

export const agentOf = (app: App, options: AgentOptions) =>
  startAgent({ url: app.site, home: scratch() }, options);

/** Pairs by the robot, or where there is none by the Help menu. */
export async function connect(page: Page, agent: Agent, options: string[] = []) {
  const code = await agent.code();
  await page.waitForSelector('.header');
  if (await page.$('.workspace')) await click(page, 'Help');
  await click(page, 'Connect AI agent');
  await shown(page, 'notice').toContain('AI agent active');
  await allow(page, code, options);
  expect(await agent.json('session_status', { wait: true })).toMatchObject({ status: 'connected' });
}
