import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readyMade } from '../../src/tab/index.ts';
import { consoleReport } from '../../src/tab/ready-made/console.ts';
import { sharedBrowser } from '../support/browser.ts';
import { connected, paired } from '../support/person.ts';

const profile = sharedBrowser();
const options = () => ({ console: true });
const lines = (report: string) => report.split('\n').map((line) => line.replace(/^\d{4}-\S+Z /, ''));

test('reports messages and uncaught errors in order, from before the pairing on', async () => {
  const { agent, page } = await paired(await profile(), {
    options,
    tools: () => {
      console.warn('early');
      Object.assign(window, { fail: () => reportError(new RangeError('off the board')) });
    },
  });
  page.removeAllListeners('pageerror');
  const heard: string[] = [];
  page.on('console', (message) => heard.push(message.type()));
  await page.evaluate(`{
    const loop = { get secret() { throw new Error('ran'); }, list: [1n, new Set(['a'])] };
    loop.self = loop;
    const { proxy, revoke } = Proxy.revocable({}, {});
    revoke();
    console.log('%c%d cards in %s', 'color: red', 3, 'hand', document.body, proxy);
    console.info(loop.list, loop);
    fail();
  }`);
  const report = lines(await agent.call('console_messages'));
  expect(report.slice(0, 2)).toEqual(['warn: early', 'log: 3 cards in hand <body> (unreadable)']);
  expect(report[2]).toMatch(/^info: \[1, \["a"\]\] \{secret: \(getter\), list: .*self: \{…\}\}\}\}$/);
  expect(report[3]).toBe('error: Uncaught RangeError: off the board');
  expect(report[4]).toContain('/app.js');
  expect(heard).toEqual(['log', 'info']);
  expect(JSON.stringify(await agent.raw('console_messages', { tab: 'all' }))).toContain('warn: early');
});

test('a flood is cut short, and does not push the errors out', async () => {
  const { agent, page } = await paired(await profile(), { options });
  await page.evaluate(`console.error('the cause');
    for (let n = 0; n < 200; n++) console.debug(n, 'x'.repeat(5000));
    console.debug(new Array(1e6).fill('last'));`);
  const report = await agent.call('console_messages');
  expect(report.length).toBeLessThan(10_000);
  expect(report).toMatch(/^Earlier messages are left out.*debug: 199 x.*"last"/s);
  expect(lines(await agent.call('console_messages', { errorsOnly: true }))).toEqual(['error: the cause']);
});

test('the ready-made tools match their definitions, need `readScope`, and stay listed over a reload', async () => {
  const given = () => ({ console: true, screenshot: true, panels: { main: 'main' }, readScope: 'audit' });
  const { agent, page } = await paired(await profile(), { setup: 'accounts', options: given });
  const names = readyMade(given()).map(({ name }) => name);
  expect(names).toEqual(['screenshot_viewport', 'screenshot_panel', 'console_messages']);
  expect(await agent.toolNames()).toEqual(expect.arrayContaining(names));
  const changes = agent.listChanges;
  await page.reload();
  await connected(page);
  for (const name of names) expect(await agent.error(name, { panel: 'main' })).toMatch(/^forbidden.*"audit"/);
  expect(agent.listChanges).toBe(changes);
});

test('whatever was logged, the report is bounded and no message passes for another', () => {
  vi.stubGlobal('Node', class {});
  onTestFinished(() => void vi.unstubAllGlobals());
  const value = fc.oneof(
    fc.anything({ withBigInt: true, withMap: true, withSet: true, withDate: true, withNullPrototype: true }),
    fc.nat(3000).map((length) => '%s\n'.repeat(length)),
  );
  fc.assert(
    fc.property(fc.array(fc.array(value, { maxLength: 4 }), { minLength: 1, maxLength: 12 }), (calls) => {
      const log = calls.map((values, order) => ({ order, at: 0, level: 'log', values }));
      const report = consoleReport({ log }, false);
      expect(report.length).toBeLessThan(9100);
      expect(report.split('\n').filter((line) => !/^(1970\S+ log:| {2}|Earlier)/.test(line))).toEqual([]);
    }),
    { seed: 1, numRuns: 100 },
  );
});
