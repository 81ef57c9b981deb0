// Every combination of effect, option, scope, role, pause, confirmation and caller.
import { describe, expect, test } from 'vitest';
import { startAgent } from '../support/agent.ts';
import { launchChromium, sharedBrowser } from '../support/browser.ts';
import { openPage, pair, partText, press, stateOf } from '../support/person.ts';
import { startSite } from '../support/site.ts';
import { asked, codeOf, guardedTools, takeRan, withRestorePoints } from './app.ts';

declare const app: any;

const profile = sharedBrowser(() => launchChromium(['--enable-features=WebMCP']));

/** What becomes of each effect once pause, scope and role allow it: without and with `confirm`. */
const options = {
  'a restore point first': {
    choose: [],
    read: ['runs', 'runs'],
    write: ['runs', 'runs'],
    destructive: ['confirm-required', 'runs'],
    'needs-click': ['asks', 'asks'],
  },
  'asking each time': {
    choose: ['Ask me each time'],
    read: ['runs', 'runs'],
    write: ['runs', 'runs'],
    destructive: ['asks', 'asks'],
    'needs-click': ['asks', 'asks'],
  },
  'an app with no restore points': {
    choose: [],
    read: ['runs', 'runs'],
    write: ['runs', 'runs'],
    destructive: ['asks', 'asks'],
    'needs-click': ['asks', 'asks'],
  },
  'reading only': {
    choose: ['Read only'],
    read: ['runs', 'runs'],
    write: ['forbidden', 'forbidden'],
    destructive: ['forbidden', 'forbidden'],
    'needs-click': ['forbidden', 'forbidden'],
  },
};
const effects = ['read', 'write', 'destructive', 'needs-click'] as const;
const both = [false, true];

const rows = effects.flatMap((effect) =>
  both.flatMap((scoped) =>
    both.flatMap((role) => both.map((confirm) => ({ effect, scoped, role, confirm }))),
  ),
);

describe.each(Object.entries(options))('with %s', (option, expected) => {
  test.each(['a bridge', 'an in-browser agent'])('%s runs only what the table allows', async (caller) => {
    const restorePoints = option !== 'an app with no restore points';
    const site = await startSite({
      setup: 'accounts',
      options: restorePoints ? withRestorePoints : undefined,
      tools: guardedTools,
    });
    const agent = await startAgent(site, { key: (await site.key('ada', ['read'])).key });
    const page = await openPage(await profile(), site);
    const inBrowser = caller !== 'a bridge';
    await pair(page, agent, [...expected.choose, ...(inBrowser ? ['Also allow in-browser'] : [])]);

    const exported = () =>
      page.evaluate(async () =>
        (await (document as any).modelContext.getTools()).map(({ name }: any) => name),
      );
    if (inBrowser) await expect.poll(exported).toContain('needs-click_write');
    else expect(await exported()).toEqual([]);
    const callInPage = async (name: string, args: object) => {
      const { modelContext } = document as any;
      const tool = (await modelContext.getTools()).find((each: any) => each.name === name);
      return JSON.parse(await modelContext.executeTool(tool, args));
    };
    const call = async (name: string, args: object) =>
      codeOf(await (inBrowser ? page.evaluate(callInPage, name, args) : agent.raw(name, args)));

    for (const paused of both) {
      if (paused) await press(page, 'Pause', 'chip');
      await stateOf(page).toMatchObject({ paused });
      for (const row of rows) {
        const { effect, scoped, role, confirm } = row;
        const label = JSON.stringify({ ...row, paused });
        const tool = `${effect}_${scoped ? 'read' : 'write'}`;
        const fate = paused ? 'paused' : !scoped || !role ? 'forbidden' : expected[effect][Number(confirm)];
        await page.evaluate((now) => Object.assign(app, { role: now }).role, role);
        const saves = await page.evaluate(() => app.saves);

        if (fate === 'asks') {
          const denied = call(tool, { confirm });
          await asked(page).toContain(inBrowser ? 'An in-browser agent asks' : 'Test Agent asks');
          await press(page, 'Deny', 'question');
          expect([await denied, await takeRan(page)], label).toEqual(['human-denied', []]);
          expect(await page.evaluate(() => app.saves), label).toBe(saves);
        }
        const outcome = call(tool, { confirm });
        if (fate === 'asks') await press(page, 'Allow', 'question');
        const runs = fate === 'runs' || fate === 'asks';
        expect([await outcome, await takeRan(page)], label).toEqual(runs ? ['ran', [tool]] : [fate, []]);
        expect(await partText(page, 'question'), label).toBeNull();
        if (!runs) expect(await page.evaluate(() => app.saves), label).toBe(saves);
      }
    }
    if (restorePoints) expect(await page.evaluate(() => app.saves)).toBe(option === 'reading only' ? 0 : 1);
  });
});
