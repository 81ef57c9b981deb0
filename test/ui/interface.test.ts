import { describe, expect, test } from 'vitest';
import { problemWording } from '../../src/tab/ui/wording/problems.ts';
import { sharedBrowser } from '../support/browser.ts';
import { axeViolations, openStage } from './stage.ts';
import {
  activity,
  asking,
  claude,
  consent,
  cursor,
  invited,
  looking,
  paired,
  questioned,
  states,
  unpaired,
} from './views.ts';

const freshProfile = sharedBrowser();
const open = async () => openStage(await freshProfile());

describe('the dialog', () => {
  test('asks before following a link, with Cancel focused', async () => {
    const ui = await open();
    await ui.show(states.link);
    await ui.find('h2', 'Connect an AI agent?');
    expect(await ui.focused()).toBe('Cancel');
    await ui.page.keyboard.press('Enter');
    await ui.click('Continue');
    expect(await ui.acts()).toEqual([['dismiss'], ['proceed']]);
  });

  test('passes on the code and the options as the person chose them', async () => {
    const ui = await open();
    await ui.show(asking());
    await (await ui.find('#code')).type('k7p – 4qx');
    await ui.click('Allow');
    for (const label of [
      'Ask me each time',
      'Read only: let it look, but change nothing',
      'Also allow in-browser AI agents (WebMCP)',
      'Allow exact panel capture',
      'Remember this agent',
    ]) {
      await ui.click(label);
    }
    await ui.click('Allow');
    const chosen = { destructive: 'ask', readOnly: true, inBrowserAgents: true, exactCapture: true };
    expect(await ui.acts()).toEqual([
      ['allow', { session: 's1', code: 'K7P4QX', consent, remember: false }],
      ['allow', { session: 's1', code: 'K7P4QX', consent: chosen, remember: true }],
    ]);
    expect(await ui.text('allowance')).not.toContain('Make changes');
  });

  test('offers only what the app and browser can do', async () => {
    const ui = await open();
    const offers = { restorePoints: false, inBrowserAgents: false, exactCapture: false };
    await ui.show(asking({ offers, consent: { ...consent, destructive: 'ask' } }));
    expect(await ui.text('options')).toContain('Ask me each time');
    expect(await ui.text('options')).not.toMatch(/restore point|WebMCP|capture/);
  });

  test('refuses lookalike characters, says why, and spends no try on a short code', async () => {
    const ui = await open();
    await ui.show(asking());
    const field = await ui.find('#code');
    await field.type('K0o1IlP');
    expect(await field.evaluate((input: HTMLInputElement) => input.value)).toBe('KP');
    expect(await ui.text('code-hint')).toContain('0, 1, I, L and O are left out');
    await ui.click('Allow');
    expect(await ui.text('code-hint')).toContain('six characters');
    expect(await ui.focused()).toBe('code');
    expect(await ui.acts()).toEqual([]);
  });

  test('has the person pick among several agents, and names the key, relay and notice', async () => {
    const ui = await open();
    await ui.show(states.picking);
    await ui.find('[part~=approve]:disabled');
    await ui.click('Cursor');
    await ui.find('h2', 'Switch this tab from Zed to Cursor?');
    expect(await ui.text('allowance')).toMatch(/Cursor.*Key: laptop.*Change your notes/);
    expect(await ui.text('relay')).toContain('relay');
    expect(await ui.text('notice')).toContain('Others on this list');
    await ui.click('Deny');
    expect(await ui.acts()).toEqual([['deny', cursor.session]]);
  });

  test('takes no code for a remembered agent, until it is forgotten', async () => {
    const ui = await open();
    await ui.show(states.remembered);
    await ui.click('Allow');
    await ui.click('Forget');
    expect(await ui.acts()).toEqual([
      ['allow', { session: 's1', consent, remember: true }],
      ['forget', 's1'],
    ]);
    await ui.show(asking());
    expect(await ui.focused()).toBe('code');
  });

  test('selects a wrong code, ready to be typed over', async () => {
    const ui = await open();
    await ui.show(asking());
    await (await ui.find('#code')).type('AAAAAA');
    await ui.click('Allow');
    await ui.show(asking({ busy: true }));
    await ui.show(asking({ problem: { kind: 'wrong-code' } }));
    await ui.page.keyboard.type('BBBBBB');
    await ui.click('Allow');
    expect((await ui.acts()).map(([, { code }]: any) => code)).toEqual(['AAAAAA', 'BBBBBB']);
  });

  test('keeps the chosen options while it waits for a new code', async () => {
    const ui = await open();
    await ui.show(asking());
    await ui.click('Read only: let it look, but change nothing');
    await ui.show(looking({ kind: 'code-expired' }));
    await ui.show(asking());
    await ui.page.keyboard.type('K7P4QX');
    await ui.click('Allow');
    expect(await ui.acts()).toMatchObject([['allow', { consent: { readOnly: true } }]]);
  });

  test('gives each problem its own message', async () => {
    const ui = await open();
    const kinds = Object.keys(problemWording);
    const messages = new Set();
    for (const kind of kinds) {
      await ui.show(looking({ kind, connectSrc: 'ws://127.0.0.1:1' } as any));
      messages.add(await ui.text('problem'));
    }
    expect(messages.size).toBe(kinds.length);
    expect([...messages].join()).toContain('connect-src: ws://127.0.0.1:1');
  });

  test('is not loaded by a paired tab, and asks for a reload when a deploy has removed it', async () => {
    const ui = await open();
    for (const [path, code] of ui.files) if (code.includes('Pairing code from')) ui.files.delete(path);
    await ui.show(questioned());
    await ui.click('Allow');
    expect(await ui.acts()).toEqual([['answerQuestion', 1, true]]);
    expect(ui.missed).toEqual([]);

    await ui.show(asking());
    await ui.find('button', 'Reload');
    expect(ui.missed).toHaveLength(1);
    await ui.click('Cancel');
    expect(await ui.acts()).toEqual([['dismiss']]);
  });
});

describe('the chip', () => {
  test('shows the agent, the path and the call under way, on pages that have tools', async () => {
    const ui = await open();
    await ui.show(paired({ activity }, { path: 'relay' }));
    expect(await ui.text('chip')).toMatch(/^Agent connected: Claude CodeRelay · note_import · Running/);
    await ui.show(paired({ hasTools: false }));
    expect(await ui.has('chip')).toBe(false);
  });

  test('calls the action of each button', async () => {
    const ui = await open();
    await ui.show(states.crowded);
    for (const label of ['Pause', 'Switch', 'Open tab', 'Not now', 'Activity', 'Forget', 'Disconnect']) {
      await ui.click(label);
    }
    await ui.show(states.paused);
    await ui.click('Resume');
    expect(await ui.acts()).toEqual([
      ['pause'],
      ['openDialog'],
      ['answerBlockedTab', true],
      ['answerBlockedTab', false],
      ['forget'],
      ['disconnect'],
      ['resume'],
    ]);
  });

  test('lists the calls, newest first, until Esc', async () => {
    const ui = await open();
    await ui.show(states.chip);
    await ui.click('Activity');
    expect(await ui.text('activity')).toMatch(
      /note_importRunning.*Reading.*note_deleteDenied\{"id":7\}.*4\.2 s.*note_listDone/,
    );
    expect(await (await ui.find('li progress')).evaluate((bar: HTMLProgressElement) => bar.position)).toBe(
      3 / 8,
    );
    await ui.page.keyboard.press('Escape');
    expect(await ui.has('activity')).toBe(false);
  });
});

test('the invitation shows its options and leaves the focus in the app', async () => {
  const ui = await open();
  await ui.page.focus('#app');
  await ui.show(invited());
  expect(await ui.text('invitation')).toMatch(
    /^Connect this tab to Claude Code\?.*with a restore point first/,
  );
  expect(await ui.focused()).toBe('Note');
  await ui.click('Connect');
  await ui.click('Not now');
  expect(await ui.acts()).toEqual([
    ['answerInvitation', true],
    ['answerInvitation', false],
  ]);
});

describe('a question', () => {
  test('shows markup as text, and every argument however long another is', async () => {
    const ui = await open();
    await ui.show(questioned({ summary: '<b>Go</b>', arguments: { pad: 'x'.repeat(100_000), id: 7 } }));
    expect(await ui.text('question')).toMatch(/<b>Go<\/b>.*x… and 98002 more charactersid7/);
  });

  test('shows in the title for as long as the tab is hidden', async () => {
    const ui = await open();
    const other = await ui.page.browserContext().newPage();
    await ui.page.waitForFunction('document.hidden', { polling: 20 });
    await ui.show(questioned());
    expect(await ui.page.title()).toBe('● Approval needed: Notes');
    await ui.page.evaluate('document.title = "Trip"');
    expect(await ui.page.title()).toBe('● Approval needed: Trip');
    await ui.show(paired());
    expect(await ui.page.title()).toBe('Trip');
    await ui.show(questioned({ id: 2 }));
    await ui.find('button:enabled', 'Allow');

    await ui.page.evaluate(`document.addEventListener('visibilitychange', () => queueMicrotask(() => {
      window.onReturn = [document.title, root.querySelector('[part~=approve]').disabled];
    }))`);
    await other.close();
    await ui.page.bringToFront();
    await expect.poll(() => ui.page.evaluate('window.onReturn')).toEqual(['Trip', true]);
  });
});

test('an app can replace the wording and the colours', async () => {
  const ui = await open();
  await ui.page.evaluate(`
    options.strings = { connected: (agent) => agent + ' ist verbunden', pause: undefined };
    document.documentElement.style.setProperty('--tabwire-background', 'rgb(1, 2, 3)')`);
  await ui.show(paired());
  expect(await ui.text('chip')).toMatch(/Claude Code ist verbunden.*Pause/);
  const chip = await ui.find('[part=chip]');
  expect(await chip.evaluate((it: Element) => getComputedStyle(it).backgroundColor)).toBe('rgb(1, 2, 3)');
});

test.each([
  ['light', 900, 900],
  ['dark', 320, 568],
])('every state is accessible and fits the screen: %s, %i by %i', async (scheme, width, height) => {
  const ui = await open();
  await ui.page.setViewport({ width, height });
  await ui.page.emulateMediaFeatures([
    { name: 'prefers-color-scheme', value: scheme },
    { name: 'prefers-reduced-motion', value: 'reduce' },
  ]);
  const name = 'W'.repeat(64);
  const long = { chip: paired({}, { agent: name }), dialog: asking({ agents: [{ ...claude, name }] }) };
  for (const [state, view] of [...Object.entries(states), ...Object.entries(long)]) {
    await ui.show(unpaired);
    await ui.show(view);
    await ui.find('.surface');
    if (state === 'crowded') await ui.click('Activity');
    expect(await axeViolations(ui.page), state).toEqual([]);
    const faults =
      await ui.page.evaluate(`[...root.querySelectorAll('.surface, footer button, .bar button, dialog [role=alert]')].filter((it) => {
      const { left, top, right, bottom } = it.getBoundingClientRect();
      return left < 0 || top < 0 || right > innerWidth || bottom > innerHeight || it.scrollWidth > it.clientWidth;
    }).map((it) => it.outerHTML)`);
    expect(faults, state).toEqual([]);
    expect(await ui.page.evaluate('root.getAnimations().length'), state).toBe(0);
  }
});
