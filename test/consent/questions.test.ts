import type { Page } from 'puppeteer-core';
import { expect, test } from 'vitest';
import { limits } from '../../src/protocol/limits.ts';
import { sharedBrowser } from '../support/browser.ts';
import { inPage, paired, partText, press, ran } from '../support/person.ts';
import { asked, codeOf } from './app.ts';
import { zodScript } from './zod.ts';

declare const agent: any;
declare const z: any;
declare const notes: string[];

const profile = sharedBrowser();

/** Runs in the page. */
function noteTools(agent: any) {
  const notes = ['milk', 'eggs', 'rent'];
  Object.assign(window, { notes });
  const remove = { effect: 'destructive', description: 'Removes a note.', input: { type: 'object' } };
  agent.tool({
    ...remove,
    name: 'remove',
    describe: ({ note }: any) => `Remove ${note}`,
    run: ({ note }: any) => notes.splice(notes.indexOf(note), 1)[0],
  });
  agent.tool({
    ...remove,
    name: 'remove_at',
    describe: ({ at }: any) => `Remove ${notes[at]}`,
    run: ({ at }: any) => notes.splice(at, 1)[0],
  });
}

const withNotes = async (given = {}) => paired(await profile(), { tools: noteTools, ...given });
const notesIn = (page: Page) => page.evaluate(() => notes);

async function allowButton(page: Page): Promise<[number, number]> {
  const find = () =>
    document
      .querySelector('tabwire-ui')
      ?.shadowRoot?.querySelector('[part~=question] [part~=approve]:enabled');
  const { x, y, width, height } = await (
    (await page.waitForFunction(find, { polling: 20 })) as any
  ).boundingBox();
  return [x + width / 2, y + height / 2];
}

test('questions come one at a time, in order, and other calls go on meanwhile', async () => {
  const { agent, page } = await withNotes();
  const results = ['milk', 'eggs', 'rent'].map((note) => agent.raw('remove', { note }).then(codeOf));
  await asked(page).toMatch(/Remove milk.*2 more waiting/);
  expect(await partText(page, 'question')).not.toContain('eggs');
  expect(await agent.call('echo', { text: 'meanwhile' })).toBe('meanwhile');
  await press(page, 'Allow', 'question');
  await asked(page).toMatch(/Remove eggs.*1 more waiting/);
  await press(page, 'Deny', 'question');
  await asked(page).toContain('Remove rent');
  await page.keyboard.press('Escape');
  expect(await Promise.all(results)).toEqual(['milk', 'human-denied', 'human-denied']);
  expect(await notesIn(page)).toEqual(['eggs', 'rent']);
});

test('a click that began on a question which was then withdrawn answers neither it nor the next', async () => {
  const { agent, page } = await withNotes();
  const control = new AbortController();
  agent.raw('remove', { note: 'milk' }, { signal: control.signal }).catch(() => {});
  const second = agent.raw('remove', { note: 'eggs' });
  await asked(page).toContain('1 more waiting');
  await page.mouse.move(...(await allowButton(page)));
  await page.mouse.down();
  control.abort();
  await asked(page).toContain('Remove eggs');
  await allowButton(page);
  await page.mouse.up();
  await press(page, 'Deny', 'question');
  expect(codeOf(await second)).toBe('human-denied');
  expect(await notesIn(page)).toHaveLength(3);
});

test('a question shows in the title of a hidden tab until it is withdrawn', async () => {
  const { context, agent, page } = await withNotes();
  await (await context.newPage()).bringToFront();
  await inPage(page, () => document.hidden).toBe(true);
  const control = new AbortController();
  agent.raw('publish', {}, { signal: control.signal }).catch(() => {});
  await inPage(page, () => document.title).toBe('● Approval needed: Page /');
  control.abort();
  await inPage(page, () => document.title).toBe('Page /');
  expect(await ran(page)).toEqual([]);
});

test('a question that times out is withdrawn, even if the computer slept through its timer', async () => {
  const { agent, page } = await withNotes();
  await page.evaluate((ms) => {
    const { setTimeout } = window;
    (window as any).setTimeout = (action: () => void, after: number) => {
      if (after === ms) Object.assign(window, { expire: action });
      return setTimeout(action, after);
    };
  }, limits.questionMs);
  const expired = agent.raw('publish');
  const spot = await allowButton(page);
  await page.evaluate('expire()');
  await page.mouse.click(...spot);
  expect(codeOf(await expired)).toBe('unanswered');
  await asked(page).toBeNull();

  const slept = agent.raw('publish');
  await allowButton(page);
  await page.evaluate((ms) => {
    const { now } = Date;
    Date.now = () => now() + ms;
  }, limits.questionMs);
  await press(page, 'Allow', 'question');
  expect(codeOf(await slept)).toBe('unanswered');
  expect(await ran(page)).toEqual([]);
});

test('a question outlasts the wait of a client, whose handle then collects or withdraws it', async () => {
  const { agent, page } = await withNotes({ agent: { skipsTime: true } });
  const calls = ['milk', 'eggs'].map((note) => agent.json('remove', { note }));
  await asked(page).toContain('1 more waiting');
  await agent.skip(limits.replyMs);
  const [first, second] = await Promise.all(calls);
  await agent.call('tool_wait', { handle: first.handle, cancel: true });
  await asked(page).toContain('Remove eggs');
  await press(page, 'Allow', 'question');
  expect(await agent.call('tool_wait', { handle: second.handle })).toBe('eggs');
  expect(await notesIn(page)).toEqual(['milk', 'rent']);
});

test('the queue takes its limit, refuses the next, and empties on a pause', async () => {
  const { agent, page } = await withNotes();
  const queued = Array.from({ length: limits.questions }, () => agent.raw('publish').then(codeOf));
  expect(await agent.error('publish')).toMatch(/^busy: /);
  await asked(page).toContain(`${limits.questions - 1} more waiting`);
  await page.evaluate('agent.pause()');
  expect(new Set(await Promise.all(queued))).toEqual(new Set(['paused']));
  expect(await ran(page)).toEqual([]);
});

test('a question shows the arguments that the tool will get, not those that the agent wrote', async () => {
  const { agent: client, page } = await withNotes();
  await page.evaluate(zodScript);
  await page.evaluate(() => {
    agent.tool({
      name: 'pay',
      description: 'Pays.',
      effect: 'needs-click',
      input: z
        .object({
          to: z.string().trim(),
          cents: z.string().transform(BigInt),
          monthly: z.boolean().default(true),
        })
        .readonly(),
      describe: ({ to, cents }: any) => `Pay ${cents} to ${to}`,
      run: (input: any) => Object.entries(input).join(' '),
    });
  });
  const paid = client.call('tool_call', {
    name: 'pay',
    arguments: { to: ' Ada ', cents: '250', dryRun: true },
  });
  await asked(page).toContain('Pay 250 to Ada');
  expect(await partText(page, 'question')).toMatch(/payto"Ada"cents"250"monthlytrueDeny/);
  await press(page, 'Allow', 'question');
  expect(await paid).toBe('to,Ada cents,250 monthly,true');

  const published = client.raw('publish', { note: 'Only a preview' });
  await asked(page).toContain('The publish tool.');
  expect(await partText(page, 'question')).not.toContain('preview');
  await press(page, 'Deny', 'question');
  await published;
});

test('a character that reverses text is spelled out, in the question and in the activity list', async () => {
  const { agent, page } = await withNotes();
  const result = agent.raw('remove', { note: 'a\u202etxt.exe' });
  await asked(page).toMatch(/Remove a‹U\+202E›txt\.exe.*"a‹U\+202E›txt\.exe"/);
  await press(page, 'Deny', 'question');
  await result;
  await press(page, 'Activity', 'chip');
  expect(await partText(page, 'activity')).toContain('a‹U+202E›txt.exe');
});

test('a question is withdrawn once its call would do something else', async () => {
  const { agent, page } = await withNotes();
  const results = [0, 1].map((at) => agent.raw('remove_at', { at }).then(codeOf));
  await asked(page).toMatch(/Remove milk.*1 more waiting/);
  await press(page, 'Allow', 'question');
  expect(await Promise.all(results)).toEqual(['milk', 'page-changed']);
  await asked(page).toBeNull();
  expect(await notesIn(page)).toEqual(['eggs', 'rent']);
});
