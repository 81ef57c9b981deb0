// Browsers and pages that are less than helpful.
import { cpSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join as joinPath } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startAgent } from '../support/agent.ts';
import { launchChromium, sharedBrowser } from '../support/browser.ts';
import * as person from '../support/person.ts';
import { connected, paired, press, ran, reload, unpaired } from '../support/person.ts';
import { scratch } from '../support/scratch.ts';
import { startSite } from '../support/site.ts';

const profile = sharedBrowser();

test('a blocked pop-up gives the person a button, and the agent is told', async () => {
  const { agent, page } = await paired(await profile(), {
    tools: (agent) =>
      agent.tool({
        name: 'open_unasked',
        description: 'Opens a tab when no click is left to allow one.',
        effect: 'write',
        run: () => open('/bare')?.close() ?? agent.openTab('/preview'),
      }),
  });
  const { content } = await agent.raw('open_unasked');
  expect(content).toMatchObject([{ text: 'blocked' }, { text: expect.stringContaining('press the button') }]);
  await press(page, 'Open tab');
  await expect.poll(agent.tabs).toMatchObject([{ id: 't1' }, { page: expect.stringMatching(/\/preview$/) }]);
});

test('a pairing survives a deploy that renames every chunk', async () => {
  const { site, agent, page } = await paired(await profile());
  const deploy = scratch();
  cpSync(site.library, deploy, { recursive: true });
  renameSync(joinPath(deploy, 'chunks'), joinPath(deploy, 'next'));
  for (const name of readdirSync(deploy).filter((each) => each.endsWith('.js'))) {
    writeFileSync(
      joinPath(deploy, name),
      readFileSync(joinPath(deploy, name), 'utf8').replaceAll('/chunks/', '/next/'),
    );
  }
  site.library = deploy;
  await reload(page);
  await connected(page);
  expect(await agent.call('echo', { text: 'new' })).toBe('new');
  expect(site.requests.some((url) => url.startsWith('/kit/next/'))).toBe(true);
});

test('without a server, a pairing ends when the app says that someone else has signed in', async () => {
  const { agent, page } = await paired(await profile(), {
    options: () => ({ account: () => localStorage.user ?? 'ada' }),
  });
  expect(await agent.tabs()).toMatchObject([{ owner: 'ada' }]);
  await page.evaluate('localStorage.user = "bob"');
  expect(await agent.error('add', { text: 'x' })).toMatch(/^forbidden.*changed account/);
  await unpaired(page);
  expect(await ran(page)).toEqual([]);
  expect(await person.stored(page)).not.toContain('secret');
});

const spoiltStorage = {
  full: () => {
    for (const area of [localStorage, sessionStorage]) {
      for (let size = 2 ** 23, n = 0; size >= 1; n++) {
        try {
          area.setItem(`${n}`, 'x'.repeat(size));
        } catch {
          size = Math.floor(size / 2);
        }
      }
    }
  },
  blocked: () => {
    const get = () => {
      throw new DOMException('Access is denied for this document.', 'SecurityError');
    };
    Object.defineProperties(window, { localStorage: { get }, sessionStorage: { get } });
  },
};

test.each(Object.entries(spoiltStorage))(
  'with storage %s, a pairing lasts as long as its page',
  async (_, options) => {
    const { agent, page } = await paired(await profile(), { options });
    expect(await agent.call('echo', { text: 'works' })).toBe('works');
    await press(page, 'Pause');
    expect(await agent.error('echo', { text: '' })).toMatch(/^paused/);
    await reload(page);
    await unpaired(page);
  },
);

test('damaged grants in storage are erased, and the page can pair again', async () => {
  const { agent, page } = await paired(await profile());
  await page.evaluate(() => {
    for (const area of [localStorage, sessionStorage]) {
      for (const key of Object.keys(area)) area[key] = area[key].slice(0, -9);
    }
  });
  await reload(page);
  await expect.poll(() => person.stored(page)).not.toContain('tabwire');
  await person.pair(page, agent);
});

test('a page whose calendar jumps a few hours either way keeps its pairing', async () => {
  const { agent, page } = await paired(await profile());
  for (const hours of [5, -10]) {
    await page.evaluate((ms) => {
      const { now } = Date;
      Date.now = () => now() + ms;
    }, hours * 3_600_000);
    const thaw = await person.freeze(page);
    await thaw();
    expect(await agent.call('echo', { text: 'still here' })).toBe('still here');
  }
});

test('a page that is denied loopback says so, and moves on once it is allowed', async () => {
  const site = await startSite();
  const browser = await launchChromium([`--ip-address-space-overrides=127.0.0.1:${site.port}=public`]);
  onTestFinished(() => browser.close());
  const devtools = await browser.target().createCDPSession();
  const permit = (setting: string) =>
    devtools.send('Browser.setPermission', {
      origin: site.url,
      permission: { name: 'loopback-network' },
      setting,
    });
  const agent = await startAgent(site);
  const code = await agent.code();
  const page = await person.openPage(browser.defaultBrowserContext(), site);

  await permit('denied');
  await person.openDialog(page);
  await person.problem(page).toBe('loopback-denied');
  await permit('granted');
  await person.allow(page, code);
  await connected(page);
});

test('without its bridge, a tab drops the chip, invites no others, and in the end forgets its grants', async () => {
  const { context, site, agent, page } = await paired(await profile(), {
    options: () => {
      // The long timers wait for the test.
      const [held, real] = [new Map(), { setTimeout, clearTimeout }];
      window.setTimeout = (action, ms) => {
        const id = Reflect.apply(real.setTimeout, window, [action, ms]);
        if (ms >= 30_000) held.set(id, action);
        return id;
      };
      window.clearTimeout = (id) => held.delete(id) || Reflect.apply(real.clearTimeout, window, [id]);
      window.elapse = () => [...held].map(([id, action]) => held.delete(id) && action());
    },
  });
  agent.signal('SIGKILL');
  await person.shown(page, 'chip').toContain('Reconnecting');
  await page.evaluate('elapse()');
  await person.shown(page, 'chip').toBeNull();
  expect(await person.stored(page)).toMatch(/quiet\\":true.*tabwire:tab/);
  await page.evaluate('elapse()');
  expect(await person.stored(page)).not.toContain('tabwire:tab');

  const tomorrow = await context.newPage();
  await tomorrow.evaluateOnNewDocument(() => {
    const { now } = Date;
    Date.now = () => now() + 86_400_000;
  });
  await tomorrow.goto(site.url);
  await expect.poll(() => person.stored(tomorrow)).not.toContain('secret');
  expect(await person.partText(tomorrow, 'invitation')).toBeNull();
});
