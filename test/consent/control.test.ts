// The chip: what it shows of the calls, and what its buttons do to them.
import { expect, test } from 'vitest';
import { startAgent } from '../support/agent.ts';
import { sharedBrowser } from '../support/browser.ts';
import {
  inPage,
  join,
  loaded,
  openDialog,
  openPage,
  paired,
  partText,
  press,
  ran,
  shown,
  stateOf,
  unpaired,
} from '../support/person.ts';
import { startSite } from '../support/site.ts';
import { guarded, takeRan } from './app.ts';

const profile = sharedBrowser();

/** Runs in the page. */
function longTools(agent: any) {
  const tool = (name: string, run: (input: any, context: any) => unknown) =>
    agent.tool({ name, description: name, effect: 'write', input: { type: 'object' }, run });
  tool('render', (_, { progress, signal }) => {
    progress(1, 4, 'Page one');
    return new Promise((resolve, reject) => {
      addEventListener('release', () => resolve('rendered'));
      signal.onabort = () => reject(signal.reason);
    });
  });
  tool('chatter', async (_, { progress }) => {
    for (let done = 0; done < 50_000; done++) progress(done, Number.NaN, { not: 'text' });
    await new Promise((resolve) => addEventListener('release', resolve));
  });
  tool('botch', () => new Map());
}

test.each([
  ['plain', 'Direct'],
  ['relay', 'Relay'],
] as const)(
  'on a %s site, the chip shows the path, and each call with its progress and outcome',
  async (setup, path) => {
    const { agent, page } = await paired(await profile(), { setup, tools: longTools });
    await shown(page, 'chip').toContain(path);
    await agent.call('echo', { text: `<b>${'long '.repeat(10_000)}` });
    await agent.error('echo', {});
    await agent.error('botch');
    const reports: object[] = [];
    const rendered = agent.call(
      'render',
      { pages: 4 },
      { onprogress: (report: object) => reports.push(report) },
    );
    await shown(page, 'chip').toContain('render · Running');
    await expect.poll(() => reports).toEqual([{ progress: 1, total: 4, message: 'Page one' }]);

    await press(page, 'Activity', 'chip');
    await shown(page, 'activity').toMatch(
      /^renderRunning\{"pages": 4\}.*Page one.*botchFailed.*echoInvalid input.*echoDone\{"text": "<b>long .*…"\}.* m?s$/,
    );
    expect((await partText(page, 'activity'))?.length).toBeLessThan(1000);
    await inPage(
      page,
      () => document.querySelector('tabwire-ui')?.shadowRoot?.querySelector('progress')?.position,
    ).toBe(0.25);
    await page.evaluate('release()');
    expect(await rendered).toBe('rendered');
    await shown(page, 'activity').toMatch(/^renderDone/);
  },
);

test('progress from a tight loop is thinned out', async () => {
  const { agent, page } = await paired(await profile(), { tools: longTools });
  const reports: object[] = [];
  const done = agent.call('chatter', {}, { onprogress: (report: object) => reports.push(report) });
  await agent.call('where');
  await page.evaluate('release()');
  await done;
  expect(reports[1]).toEqual({ progress: 1 });
  expect(reports.length).toBeLessThan(1000);
});

test('Pause stops what is running, lasts through a reload, and ends with Resume', async () => {
  const { agent, page } = await paired(await profile(), { tools: longTools });
  const [stops, reads, finishes] = [
    agent.error('render'),
    agent.error('hold_read', { text: 'r' }),
    agent.call('hold', { text: 'w' }),
  ];
  await expect.poll(() => ran(page)).toEqual(['hold_read r', 'hold w']);
  await press(page, 'Pause', 'chip');
  expect(await stops).toMatch(/^paused: .* may have done part of its work/);
  expect(await reads).toMatch(/^paused: /);
  // A write that runs to its end regardless is reported as it is.
  await page.evaluate('release()');
  expect(await finishes).toBe('finished w');

  await page.reload();
  await loaded(page);
  await stateOf(page).toMatchObject({ status: 'connected', paused: true });
  expect(await agent.error('add', { text: 'while paused' })).toMatch(/^paused: /);
  await press(page, 'Resume', 'chip');
  expect(await agent.call('add', { text: 'after' })).toBe('added');
  expect(await ran(page)).toEqual(['hold_read r', 'hold w', 'aborted r', 'aborted w', 'add after']);
});

test('Disconnect stops what is running, and the agent learns that it had started', async () => {
  const { agent, page } = await paired(await profile(), { tools: longTools });
  const [write, read] = [agent.error('render'), agent.error('hold_read', { text: 'r' })];
  await expect.poll(() => ran(page)).toEqual(['hold_read r']);
  await press(page, 'Disconnect', 'chip');
  expect(await write).toMatch(/^outcome-unknown: /);
  expect(await read).toMatch(/^interrupted: /);
  await unpaired(page);
  // A call that crosses the tab's goodbye is told only that its outcome is unknown.
  await expect.poll(agent.tabs).toEqual([]);
  expect(await agent.error('add', { text: 'late' })).toMatch(/^not-attached: /);
  expect(await ran(page)).toEqual(['hold_read r', 'aborted r']);
});

test('reading only holds after a reload, and in a tab that joins when the first has gone', async () => {
  const { context, site, agent, page } = await guarded(await profile(), { choose: ['Read only'] });
  await page.reload();
  await loaded(page);
  expect(await agent.error('write_read')).toMatch(/^forbidden: .*read only/);
  await page.goto('about:blank');
  const second = await join(context, site, agent, '/second');
  const { id: tab } = (await agent.tabs()).find(({ title }) => title === 'Page /second');
  expect(await agent.error('write_read', { tab })).toMatch(/^forbidden: .*read only/);
  await agent.call('read_read', { tab });
  expect(await takeRan(second)).toEqual(['read_read']);
});

test("a role's refusal reaches the agent in the app's words", async () => {
  const { agent, page } = await guarded(await profile());
  await page.evaluate('app.role = "Bo holds the edit lease."');
  expect(await agent.error('write_write')).toMatch(/^forbidden: .*Bo holds the edit lease\./);
  await page.evaluate('app.role = true');
  expect(await agent.call('write_write')).toBe('ran');
});

test('an app with no restore points offers only to ask each time', async () => {
  const site = await startSite();
  const [agent, page] = await Promise.all([startAgent(site), openPage(await profile(), site)]);
  await agent.code();
  await openDialog(page);
  await shown(page, 'options').toContain('Ask me each time');
  expect(await partText(page, 'options')).not.toContain('restore point');
});
