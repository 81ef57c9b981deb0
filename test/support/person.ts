// What a person does in a tab, with real input events, and what they see there.
import type { BrowserContext, Page } from 'puppeteer-core';
import { expect } from 'vitest';
import { type Agent, type AgentOptions, startAgent } from './agent.ts';
import { type Site, type SiteOptions, startSite } from './site.ts';

export const signIn = (context: BrowserContext, site: Site, user: string) =>
  context.setCookie({ name: 'user', value: user, domain: new URL(site.url).hostname, path: '/' });

/** Waits by polling from outside, because a hidden page draws no frames and a reload ends its scripts. */
export const inPage = <Value>(page: Page, read: () => Value) => expect.poll(() => page.evaluate(read));

export const loaded = (page: Page) => inPage(page, () => 'agent' in window).toBe(true);

/** Opens a page of the fixture. With accounts, a profile's first page signs in as ada. */
export async function openPage(context: BrowserContext, site: Site, path = '/'): Promise<Page> {
  if (site.server && (await context.cookies()).length === 0) await signIn(context, site, 'ada');
  const page = await context.newPage();
  // Firefox reports each probe of a port where nothing listens.
  page.on('pageerror', (error) => /CORS request did not succeed/.test(String(error)) || console.error(error));
  await page.goto(site.url + path);
  await loaded(page);
  return page;
}

/** The text of one part of the interface, or null when it is not there. */
export const partText = (page: Page, part: string) =>
  page.evaluate((name) => {
    const hosts = [...document.querySelectorAll('tabwire-ui')];
    return (
      hosts.map((host) => host.shadowRoot?.querySelector(`[part~="${name}"]`)).find(Boolean)?.textContent ??
      null
    );
  }, part);

export const shown = (page: Page, part: string) => expect.poll(() => partText(page, part));

export const problem = (page: Page) =>
  expect.poll(() =>
    page.evaluate(() =>
      document
        .querySelector('tabwire-ui')
        ?.shadowRoot?.querySelector('[part~=problem]')
        ?.getAttribute('data-kind'),
    ),
  );

/** Clicks the button with this text, or else the label that holds it, once it is there and enabled. */
export async function press(page: Page, label: string, part?: string): Promise<void> {
  await page.bringToFront();
  const control = await page.waitForFunction(
    (text, within) => {
      const says = (each: Element) => (each.ariaLabel ?? each.textContent ?? '').trim();
      const visible = (selector: string) =>
        [...document.querySelectorAll('tabwire-ui')]
          .flatMap((host) => [...(host.shadowRoot?.querySelectorAll(`${within} ${selector}`) ?? [])])
          .filter((each) => each.checkVisibility());
      const button = visible('button').find((each) => says(each) === text);
      if (button) return button.matches(':enabled') && button;
      return visible(':is(label, summary)').find((each) => says(each).includes(text));
    },
    { polling: 20 },
    label,
    part ? `[part~="${part}"]` : '',
  );
  await (control as any).asLocator().click();
}

export async function openDialog(page: Page): Promise<void> {
  await page.bringToFront();
  await page.click('#connect');
}

export async function typeCode(page: Page, code: string): Promise<void> {
  const field = await page.waitForFunction(
    () => document.querySelector('tabwire-ui')?.shadowRoot?.querySelector('[part~=code]:enabled'),
    { polling: 20 },
  );
  await field.evaluate((input: any) => {
    input.focus();
    input.select();
  });
  await page.keyboard.type(code);
}

/** In a dialog that is open: types the code, clicks each of these options, and allows. */
export async function allow(page: Page, code: string, options: string[] = []): Promise<void> {
  await typeCode(page, code);
  for (const option of options) await press(page, option, 'options');
  await press(page, 'Allow', 'dialog');
}

export const stateOf = (page: Page) => expect.poll(() => page.evaluate(() => (window as any).agent?.state));
export const connected = (page: Page) => stateOf(page).toMatchObject({ status: 'connected' });
export const unpaired = (page: Page) => stateOf(page).toEqual({ status: 'unpaired' });

/** What the fixture's tools have done in this tab. */
export const ran = (page: Page): Promise<string[]> => page.evaluate(() => (window as any).ran());

export async function pair(page: Page, agent: Agent, options: string[] = []): Promise<void> {
  const code = await agent.code();
  await openDialog(page);
  await allow(page, code, options);
  expect(await agent.json('session_status', { wait: true })).toMatchObject({ status: 'connected' });
  await stateOf(page).toMatchObject({ status: 'connected', agent: agent.name });
}

/** Opens another tab and accepts its invitation. Resolves once the agent lists it. */
export async function join(context: BrowserContext, site: Site, agent: Agent, path: string): Promise<Page> {
  const before = (await agent.tabs()).length;
  const page = await openPage(context, site, path);
  await press(page, 'Connect', 'invitation');
  await expect.poll(agent.tabs).toHaveLength(before + 1);
  return page;
}

/** The fixture, an agent, and a tab that is paired with it. */
export async function paired(
  context: BrowserContext,
  given: SiteOptions & { agent?: AgentOptions; choose?: string[]; path?: string } = {},
) {
  const site = await startSite(given);
  const [agent, page] = await Promise.all([
    startAgent(site, given.agent),
    openPage(context, site, given.path),
  ]);
  await pair(page, agent, given.choose);
  return { context, site, agent, page };
}

export async function reload(page: Page): Promise<void> {
  await page.reload();
  await loaded(page);
}

/** Really hides the page, by putting another tab of its window in front. */
export async function hide(page: Page): Promise<void> {
  await (await page.browserContext().newPage()).bringToFront();
  await inPage(page, () => document.hidden).toBe(true);
}

/** Resolves with what thaws the page. */
export async function freeze(page: Page): Promise<() => Promise<unknown>> {
  const devtools = await page.createCDPSession();
  await devtools.send('Page.setWebLifecycleState', { state: 'frozen' });
  return () => devtools.send('Page.setWebLifecycleState', { state: 'active' });
}

/** Every key and value that the page has stored. */
export const stored = (page: Page) => page.evaluate(() => JSON.stringify([localStorage, sessionStorage]));

/** Stops the page's scripts with no warning, as a breakpoint does. Resolves with what lets them go on. */
export async function halt(page: Page): Promise<() => Promise<unknown>> {
  const devtools = await page.createCDPSession();
  await devtools.send('Debugger.enable');
  const halted = new Promise((resolve) => devtools.once('Debugger.paused', resolve));
  await devtools.send('Runtime.evaluate', { expression: 'setTimeout(() => { debugger; })' });
  await halted;
  return () => devtools.send('Debugger.resume');
}
