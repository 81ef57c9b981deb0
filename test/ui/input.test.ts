// Who can work the interface, and who gets to see the keys. Browsers differ here, so both run these.
import { beforeEach, describe, expect, test } from 'vitest';
import { firefoxPath, launchChromium, launchFirefox, sharedBrowser } from '../support/browser.ts';
import { openStage } from './stage.ts';
import { asking, claude, invited, paired, questioned, states, unpaired } from './views.ts';

const browsers = { Chromium: launchChromium, Firefox: launchFirefox };

describe.each(Object.entries(browsers))('in %s', (name, launch) => {
  const freshProfile = sharedBrowser(launch);
  const open = async () => openStage(await freshProfile());
  beforeEach(({ skip }) =>
    skip(name === 'Firefox' && !firefoxPath && !process.env.CI, 'Firefox is not installed'),
  );

  test('Enter in the field allows, Esc dismisses, and the focus goes back to the app', async () => {
    const ui = await open();
    await ui.page.focus('#app');
    await ui.show(asking());
    await ui.find('button:enabled', 'Allow');
    await ui.page.keyboard.type('K7P4QX');
    await ui.page.keyboard.press('Enter');
    await ui.page.keyboard.press('Escape');
    expect(await ui.acts()).toMatchObject([['allow', { code: 'K7P4QX' }], ['dismiss']]);
    await ui.show(unpaired);
    expect(await ui.focused()).toBe('Note');
  });

  test('a question takes no stray typing, and is answered by Tab and Space, or by Esc', async () => {
    const ui = await open();
    await ui.show(questioned());
    await ui.find('button:enabled', 'Allow');
    await ui.page.keyboard.type('still typing\n');
    for (const key of ['Tab', 'Tab', 'Tab', ' ', 'Escape'] as const) await ui.page.keyboard.press(key);
    await ui.show(questioned({ id: 2 }));
    await ui.page.keyboard.press('Escape');
    expect(await ui.acts()).toEqual([
      ['answerQuestion', 1, true],
      ['answerQuestion', 1, false],
      ['answerQuestion', 2, false],
    ]);
  });

  test('clicks, keys and submits made by script approve nothing', async () => {
    const ui = await open();
    for (const view of [asking(), invited(), questioned(), states.paused]) {
      await ui.show(unpaired);
      await ui.show(view);
      await ui.find('[part~=approve]:enabled');
      if (view.dialog) await ui.page.keyboard.type('K7P4QX');
      await ui.page.evaluate(`{
        const button = root.querySelector('[part~=approve]');
        button.click();
        for (const type of ['mousedown', 'click']) button.dispatchEvent(new MouseEvent(type, { bubbles: true, cancelable: true, detail: 1 }));
        for (const type of ['keydown', 'keypress']) (root.activeElement ?? button).dispatchEvent(new KeyboardEvent(type, { key: 'Enter', keyCode: 13, bubbles: true }));
        button.form?.requestSubmit(button);
      }`);
      expect(await ui.acts()).toEqual([]);
    }
  });

  test('approval is disabled at first, and again when what it would approve changes', async () => {
    const ui = await open();
    const disabledAfter = (view: object) =>
      ui.page.evaluate(`show(${JSON.stringify(view)}), root.querySelector('[part~=approve]').disabled`);
    await ui.show(states.link);
    await ui.find('dialog');
    for (const [first, changed] of [
      [asking(), asking({ agents: [{ ...claude, path: 'relay' }] })],
      [invited(), invited({ agent: 'Cursor' })],
      [questioned(), questioned({ id: 2 })],
    ]) {
      expect(await disabledAfter(first)).toBe(true);
      await ui.find('[part~=approve]:enabled');
      expect(await disabledAfter(first)).toBe(false);
      expect(await disabledAfter(changed)).toBe(true);
    }
  });

  test('a click or key press that began on one question does not answer the next', async () => {
    const ui = await open();
    await ui.show(questioned());
    await (await ui.find('button:enabled', 'Allow')).hover();
    await ui.page.mouse.down();
    await ui.show(questioned({ id: 2 }));
    const allow = await ui.find('button:enabled', 'Allow');
    await ui.page.mouse.up();

    await allow.focus();
    await ui.page.keyboard.down(' ');
    await ui.show(questioned({ id: 3 }));
    await ui.find('button:enabled', 'Allow');
    await ui.page.keyboard.up(' ');
    expect(await ui.acts()).toEqual([]);
    await ui.click('Allow');
    expect(await ui.acts()).toEqual([['answerQuestion', 3, true]]);
  });

  test('the app hears no key that is typed in the interface, and every key of its own', async () => {
    const ui = await open();
    await ui.page.evaluate(`window.heard = [];
      for (const type of ['keydown', 'keypress', 'keyup', 'beforeinput'])
        for (const target of [window, document]) target.addEventListener(type, (event) => heard.push(type + ' ' + event.key), target === document);`);
    const heard = async () => [...new Set((await ui.page.evaluate('heard.splice(0)')) as string[])];

    await ui.page.keyboard.down('Shift');
    await ui.show(asking());
    await ui.find('#code');
    await ui.page.keyboard.up('Shift');
    await ui.page.keyboard.type('K7P');
    await ui.page.mouse.click(5, 5);
    await ui.page.keyboard.press('Delete');
    await ui.page.keyboard.down('Escape');
    await ui.show(paired());
    await ui.page.keyboard.up('Escape');
    await ui.click('Activity');
    await ui.page.keyboard.press('Delete');
    expect(await heard()).toEqual(['keydown Shift', 'keyup Shift']);

    await ui.page.focus('#app');
    await ui.page.keyboard.press('Delete');
    expect(await heard()).toEqual(expect.arrayContaining(['keydown Delete', 'keyup Delete']));
  });

  test('it stays usable while a modal dialog of the app opens, closes or is removed', async () => {
    const ui = await open();
    await ui.show(paired());
    await ui.page.evaluate('modal.showModal()');
    await ui.click('Pause');
    await ui.show(questioned());
    await ui.page.keyboard.press('Escape');
    expect(await ui.page.evaluate('modal.open')).toBe(true);
    await ui.page.evaluate('modal.close()');
    await ui.click('Deny');
    await ui.page.evaluate('modal.showModal()');
    await ui.click('Allow');
    await ui.show(paired());
    await ui.page.evaluate('modal.remove()');
    await ui.click('Disconnect');
    expect(await ui.acts()).toEqual([
      ['pause'],
      ['answerQuestion', 1, false],
      ['answerQuestion', 1, false],
      ['answerQuestion', 1, true],
      ['disconnect'],
    ]);
  });
});
