import { expect, test } from 'vitest';
import { startAgent } from '../support/agent.ts';
import { sharedBrowser } from '../support/browser.ts';
import { connected, inPage, join, loaded, pair } from '../support/person.ts';
import { guarded, takeRan } from './app.ts';

declare const app: any;

const profile = sharedBrowser();
const destroy = ['destructive_read', { confirm: true }] as const;

test('one is saved for each session and document, across concurrent calls, reloads and tabs', async () => {
  const { context, site, agent, page } = await guarded(await profile());
  const points = () => page.evaluate(() => app.points());
  await page.evaluate(() => {
    app.save = async (name: string, key: string) => {
      await new Promise((resolve) => Object.assign(app, { finish: resolve }));
      app.store(name, key);
    };
  });
  const calls = Array.from({ length: 5 }, () => agent.call(...destroy));
  // Calls behind those that wait go ahead.
  expect(await agent.call('write_read')).toBe('ran');
  expect(await takeRan(page)).toEqual(['write_read']);
  await page.evaluate(() => app.finish());
  expect(await Promise.all(calls)).toEqual(Array(5).fill('ran'));
  await agent.call(...destroy);
  expect(await page.evaluate(() => app.saves)).toBe(1);
  expect(await points()).toEqual([{ name: 'Before AI agent changes', key: expect.any(String) }]);

  await page.reload();
  await loaded(page);
  await connected(page);
  await agent.call(...destroy);
  const second = await join(context, site, agent, '/second');
  for (const { id: tab } of await agent.tabs()) await agent.call('destructive_read', { confirm: true, tab });
  expect(await takeRan(second)).toEqual(['destructive_read']);
  expect(await points()).toHaveLength(1);

  await second.close();
  await page.evaluate(() => Object.assign(app, { document: 'second' }).document);
  const { id: tab } = (await agent.tabs()).find(({ title }) => title === 'Page /');
  await agent.call('destructive_read', { confirm: true, tab });
  expect(await points()).toHaveLength(2);

  await agent.call('session_disconnect');
  const next = await startAgent(site, { name: 'Next Agent' });
  await pair(page, next);
  await next.call(...destroy);
  expect(await points()).toHaveLength(3);
});

test('a save that fails in any way runs nothing, and the next call tries again', async () => {
  const { agent, page } = await guarded(await profile());
  const failures = {
    '() => { throw new Error("The disk is full.") }': 'The disk is full.',
    'async () => { throw { message: "Row is locked." } }': 'Row is locked.',
    'async () => false': 'returned false',
    'async () => new Response("", { status: 503 })': 'status 503',
  };
  for (const [save, reason] of Object.entries(failures)) {
    await page.evaluate(`app.save = ${save}; 0`);
    for (const text of await Promise.all([agent.error(...destroy), agent.error(...destroy)])) {
      expect(text).toMatch(/^restore-point-failed: /);
      expect(text).toContain(reason);
    }
    expect(await takeRan(page)).toEqual([]);
  }
  await page.evaluate('app.save = app.store; 0');
  expect(await agent.call(...destroy)).toBe('ran');
  expect(await page.evaluate(() => app.points())).toHaveLength(1);
});

test('a save that hangs does not hold up a call made after the first was cancelled', async () => {
  const { agent, page } = await guarded(await profile());
  await page.evaluate('app.save = () => new Promise(() => {}); 0');
  const control = new AbortController();
  const first = agent.call(...destroy, { signal: control.signal }).catch(() => {});
  await inPage(page, () => app.saves).toBe(1);
  control.abort();
  await first;
  await page.evaluate('app.save = app.store; 0');
  expect(await agent.call(...destroy)).toBe('ran');
  expect(await takeRan(page)).toEqual(['destructive_read']);
});
