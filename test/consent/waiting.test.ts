// Whatever changes while a call waits for the person, a restore point or a file, the tool does not run.
import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { sharedBrowser } from '../support/browser.ts';
import { inPage, press } from '../support/person.ts';
import { scratch } from '../support/scratch.ts';
import { asked, codeOf, guarded, takeRan } from './app.ts';

declare const app: any;
declare const agent: any;

const profile = sharedBrowser();

/** Each runs in the page. Resuming at once shows that a pause ends the call, and does not just hold it. */
const changes = {
  'a pause': ['agent.pause(); agent.resume()', 'paused'],
  'another document': ['app.document += "+"', 'page-changed'],
  'a lost role': ['app.role = false', 'forbidden'],
  'a disconnect': ['agent.disconnect()', 'not-attached'],
};

/** Runs in the page: `app.reached` is called in the midst of the step, which ends at `app.finish`. */
function holdSave() {
  app.save = () =>
    new Promise((resolve) => {
      app.finish = resolve;
      queueMicrotask(app.reached);
    });
}

/** An upload cannot be held, so this acts when its first bytes are put away. */
function watchUpload() {
  window.Blob = new Proxy(Blob, {
    construct(target, parts) {
      queueMicrotask(app.reached);
      app.reached = () => {};
      return Reflect.construct(target, parts);
    },
  });
}

async function rig(step: string) {
  const folder = scratch({ 'large.bin': '' });
  truncateSync(join(folder, 'large.bin'), step === 'a cancelled upload' ? 1e9 : 12e6);
  const { agent, page } = await guarded(await profile(), { agent: { args: ['--allow-dir', folder] } });
  if (step === 'a save') await page.evaluate(holdSave);
  if (step.endsWith('upload')) await page.evaluate(watchUpload);
  const tool = step === 'a question' ? 'needs-click_read' : 'replace';
  const call = (request = {}) => agent.raw(tool, { confirm: true, file: { path: 'large.bin' } }, request);
  return { agent, page, call };
}

describe.each(['a question', 'a save', 'an upload'])('during %s', (step) => {
  test.each(step === 'a save' ? ['while it hangs', 'just as it ends'] : ['as it goes'])(
    'a pause, another document, a lost role or a disconnect stops the call, %s',
    async (when) => {
      const { page, call } = await rig(step);
      for (const [name, [change, code]] of Object.entries(changes)) {
        const finish = when === 'just as it ends' ? 'app.finish()' : '';
        await page.evaluate(
          `app.role = true; app.document += '.'; app.reached = () => { ${change}; ${finish} }; 0`,
        );
        const result = call();
        if (step === 'a question') {
          await asked(page).toContain('needs-click_read');
          await page.evaluate(() => app.reached());
        }
        expect(codeOf(await result), name).toBe(code);
        await asked(page).toBeNull();
        await page.evaluate(() => app.finish?.());
        expect(await takeRan(page), name).toEqual([]);
      }
    },
  );
});

test.each(['a question', 'a save', 'a cancelled upload'])(
  'cancelling stops a call during %s',
  async (step) => {
    const { agent, page, call } = await rig(step);
    await page.evaluate('app.reached = () => { app.waiting = true }; 0');
    const control = new AbortController();
    const result = call({ signal: control.signal }).catch(() => 'cancelled');
    if (step === 'a question') await asked(page).toContain('needs-click_read');
    else await inPage(page, () => app.waiting).toBe(true);
    control.abort();
    expect(await result).toBe('cancelled');
    await expect
      .poll(() => page.evaluate(() => document.querySelector('tabwire-ui')?.shadowRoot?.textContent))
      .toContain('Cancelled');
    await asked(page).toBeNull();
    await page.evaluate(() => app.finish?.());
    expect(await agent.call('echo', { text: 'after' })).toBe('after');
    expect(await takeRan(page)).toEqual([]);
  },
);

test('a change in the very click that allows a call still stops it', async () => {
  const { page, call } = await rig('a question');
  await page.evaluate(() =>
    addEventListener('click', () => Object.assign(app, { document: 'second' }), true),
  );
  const result = call();
  await press(page, 'Allow', 'question');
  expect([codeOf(await result), await takeRan(page)]).toEqual(['page-changed', []]);
});

test('a tool that is replaced or withdrawn during its question does not run', async () => {
  const { page, call } = await rig('a question');
  const result = call();
  await asked(page).toContain('needs-click_read');
  await page.evaluate(() => {
    agent.tool({
      name: 'needs-click_read',
      description: 'Another.',
      effect: 'needs-click',
      run: () => app.ran.push('new'),
    });
  });
  expect([codeOf(await result), await takeRan(page)]).toEqual(['page-changed', []]);
});

test('without restore points, the address stands for the document', async () => {
  const { agent, page } = await guarded(await profile(), { options: undefined });
  const result = agent.raw('destructive_read', { confirm: true });
  await asked(page).toContain('destructive_read');
  await page.evaluate(() => history.pushState(null, '', '/another'));
  expect([codeOf(await result), await takeRan(page)]).toEqual(['page-changed', []]);
});

test('revoking the key withdraws a question', async () => {
  const { site, agent, page } = await guarded(await profile(), { setup: 'accounts' });
  const result = agent.raw('needs-click_read');
  await asked(page).toContain('needs-click_read');
  const [{ id }] = await site.server.keys.list({ account: 'ada' });
  await site.server.keys.revoke({ account: 'ada', id });
  // If the bridge hears of it first, it cannot know how far the call had come.
  expect(['forbidden', 'outcome-unknown']).toContain(codeOf(await result));
  await asked(page).toBeNull();
  expect(await takeRan(page)).toEqual([]);
});
