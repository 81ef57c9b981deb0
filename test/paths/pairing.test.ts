import { expect, test } from 'vitest';
import { startAgent } from '../support/agent.ts';
import * as person from '../support/person.ts';
import { allow, connected, openDialog, openPage, press, problem, shown } from '../support/person.ts';
import { listens } from '../support/ports.ts';
import { onThisPath, path, stage } from './path.ts';

const { profile, newSite } = stage();

/** Notes each request and socket of the page, and what it sends on a socket. */
function watchNetwork() {
  const seen = { urls: [] as string[], sent: '' };
  const { fetch, WebSocket } = window;
  window.fetch = (url, init) => fetch(url, init).finally(() => seen.urls.push(`${url} ${init?.body ?? ''}`));
  window.WebSocket = class extends WebSocket {
    constructor(url: string) {
      super(url);
      seen.urls.push(String(url));
    }
    send(data: any) {
      seen.sent += typeof data === 'string' ? data : new TextDecoder('latin1').decode(data);
      super.send(data);
    }
  };
  Object.assign(window, { seen });
  return {};
}

const otherCode = (code: string) => (code.startsWith('2') ? '333-333' : '222-222');

onThisPath('pairing', () => {
  test('nothing happens until both ends are asked, and the code travels nowhere', async () => {
    const site = await newSite({ options: watchNetwork });
    const [agent, page] = await Promise.all([startAgent(site), openPage(await profile(), site)]);
    await agent.toolNames();
    expect(await agent.json('session_status')).toMatchObject({ status: 'not-connected' });
    expect(await page.evaluate('seen.urls')).toEqual([]);
    expect(site.requests.filter((url) => url.startsWith('/tabwire/'))).toEqual([]);
    expect(await Promise.all(site.ports.map((port) => listens(port)))).toEqual([false, false]);

    await openDialog(page);
    await problem(page).toBe('no-bridge');
    const { code, expiresAt, url, steps } = await agent.json('session_connect');
    expect(code).toMatch(/^[2-9A-HJKMNP-Z]{3}-[2-9A-HJKMNP-Z]{3}$/);
    expect(Math.round((Date.parse(expiresAt) - Date.now()) / 60_000)).toBe(5);
    expect(url).toBe(`${site.url}/?agent=connect`);
    expect(steps.join()).toContain(code);
    expect(await Promise.all(site.ports.map((port) => listens(port)))).toEqual([path === 'direct', false]);

    await shown(page, 'dialog').toContain('Test Agent wants to use Fixture as you');
    expect(await person.partText(page, 'relay')).toEqual(path === 'relay' ? expect.any(String) : null);
    await allow(page, ` ${code.toLowerCase().replace('-', '\u00a0\u2013')}`);
    await connected(page);
    await shown(page, 'dialog').toBeNull();
    await shown(page, 'chip').toMatch(new RegExp(`Agent connected: Test Agent.*${path}`, 'is'));
    expect(await agent.call('echo', { text: 'a private thought' })).toBe('a private thought');

    const travelled = JSON.stringify([await page.evaluate('seen'), site.requests, site.events, agent.stderr]);
    expect(travelled).toContain('hello');
    for (const secret of [code, code.replace('-', ''), 'a private thought']) {
      expect(travelled + (await person.stored(page))).not.toContain(secret);
    }
  });

  test('five misses end a code, across browsers, and a new code works in the same dialog', async () => {
    const site = await newSite();
    const agent = await startAgent(site);
    const pages = [await openPage(await profile(), site), await openPage(await profile(), site)];
    const code = await agent.code();
    for (const page of pages) await openDialog(page);
    for (const page of [pages[0], pages[1], pages[0], pages[1]]) {
      await allow(page, otherCode(code));
      await problem(page).toBe('wrong-code');
    }
    expect(await agent.json('session_status')).toMatchObject({ status: 'waiting' });
    await allow(pages[0], otherCode(code));
    await problem(pages[0]).toBe('code-expired');
    expect(await agent.json('session_status', { wait: true })).toMatchObject({ status: 'code-expired' });

    const replaced = await agent.code();
    const latest = await agent.code();
    await allow(pages[0], replaced);
    await problem(pages[0]).toBe('wrong-code');
    await allow(pages[0], latest);
    await connected(pages[0]);
    await shown(pages[1], 'code').toBeNull();
    expect(await agent.tabs()).toHaveLength(1);
  });

  test('a code lasts five minutes, and is a mismatch once its session is over', async () => {
    const site = await newSite();
    const [agent, page] = await Promise.all([
      startAgent(site, { skipsTime: true }),
      openPage(await profile(), site),
    ]);
    await agent.code();
    await agent.skip(200_000);
    expect(await agent.json('session_status')).toMatchObject({ status: 'waiting' });
    await agent.skip(100_000);
    expect(await agent.json('session_status')).toMatchObject({ status: 'code-expired' });

    const old = await agent.code();
    await agent.call('session_disconnect');
    await agent.code();
    await openDialog(page);
    await allow(page, old);
    await problem(page).toBe('wrong-code');
    expect(await agent.tabs()).toEqual([]);
  });

  test('a connect link waits for Continue, and Esc and Deny connect nothing', async () => {
    const site = await newSite({ options: watchNetwork });
    const agent = await startAgent(site);
    const code = await agent.code();
    const page = await openPage(await profile(), site, '/deep?keep=1&agent=connect#here');
    await shown(page, 'dialog').toContain('A link asked to connect');
    expect(await page.evaluate('seen.urls')).toEqual([]);
    await press(page, 'Continue');
    await person.typeCode(page, code);
    expect(await page.evaluate('location.href')).toBe(`${site.url}/deep?keep=1#here`);

    await page.keyboard.press('Escape');
    await shown(page, 'dialog').toBeNull();
    expect(await agent.json('session_status')).toMatchObject({ status: 'waiting', tabs: [] });

    await openDialog(page);
    await person.typeCode(page, code);
    await press(page, 'Deny');
    expect(await agent.error('session_status', { wait: true })).toMatch(/^human-denied/);
    await person.unpaired(page);
    expect(await agent.tabs()).toEqual([]);
  });
});
