import { expect, test } from 'vitest';
import * as person from '../support/person.ts';
import { connected, freeze, hide, inPage, ran, reload, shown } from '../support/person.ts';
import { onThisPath, stage } from './path.ts';

const { pairedTab } = stage();

onThisPath('a paired tab', () => {
  test('returns from a reload under a new id, keeping the selection and the tool list', async () => {
    const { agent, page } = await pairedTab();
    await agent.toolNames();
    await agent.call('session_select_tab', { tab: 't1' });
    const changes = agent.listChanges;

    const read = agent.call('hold_read', { text: 'r' });
    await expect.poll(() => ran(page)).toEqual(['hold_read r']);
    const write = agent.error('hold', { text: 'w' });
    await expect.poll(() => ran(page)).toEqual(['hold_read r', 'hold w']);
    await page.evaluate('sessionStorage.released = 1');
    await reload(page);
    expect(await read).toBe('finished r');
    expect(await write).toMatch(/^outcome-unknown/);
    expect(await ran(page)).toEqual(['hold_read r', 'hold w', 'hold_read r']);

    await shown(page, 'chip').toContain('Agent connected');
    expect(await agent.tabs()).toMatchObject([{ id: 't2', selected: true }]);
    expect(await agent.error('echo', { text: '', tab: 't1' })).toMatch(/^not-attached.*is now t2/);
    await agent.call('session_status');
    expect(agent.listChanges).toBe(changes);
  });

  test('answers before it navigates, and has a chip only where there are tools', async () => {
    const { site, agent, page } = await pairedTab();
    for (const to of ['/one', '/two', '/three']) {
      expect(await agent.call('go', { text: to })).toBe('going');
      expect(await agent.call('where')).toBe(to);
    }
    await page.goto(`${site.url}/bare`);
    await connected(page);
    expect(await person.partText(page, 'chip')).toBeNull();
    await expect.poll(agent.tabs).toMatchObject([{ page: `${site.url}/bare`, tools: [] }]);

    await page.goto(`${site.url}/four`);
    await shown(page, 'chip').toContain('Agent connected');
    await page.evaluate('history.pushState(0, "", "/five"); document.title = "Five"');
    await expect.poll(agent.tabs).toMatchObject([{ page: `${site.url}/five`, title: 'Five' }]);
  });

  test('comes back from the back/forward cache, paused if it was paused meanwhile', async () => {
    const { site, agent, page } = await pairedTab({ path: '/first' });
    // Chromium often evicts a page that the driver has just been clicking in.
    await reload(page);
    await connected(page);
    await page.evaluate('addEventListener("pageshow", (event) => { window.restored = event.persisted; })');
    await page.goto(`${site.url}/second`);
    await connected(page);
    await person.press(page, 'Pause');
    await page.evaluate('history.back()');
    await inPage(page, () => (window as any).restored).toBe(true);
    await expect.poll(agent.tabs).toMatchObject([{ id: 't4', page: `${site.url}/second`, state: 'paused' }]);
    expect(await agent.error('where')).toMatch(/^paused/);
    await person.press(page, 'Resume');
    expect(await agent.call('where')).toBe('/first');
  });

  test('works while hidden, fails calls cleanly while frozen, and rejoins when it runs again', async () => {
    const { agent, page } = await pairedTab({ agent: { skipsTime: true } });
    await hide(page);
    await expect.poll(agent.tabs).toMatchObject([{ state: 'hidden' }]);
    const underWay = agent.call('hold', { text: 'w' });
    await expect.poll(() => ran(page)).toEqual(['hold w']);

    let thaw = await freeze(page);
    await expect.poll(agent.tabs).toMatchObject([{ state: 'away' }]);
    await thaw();
    await page.evaluate('release()');
    expect(await underWay).toBe('finished w');

    thaw = await freeze(page);
    await expect.poll(agent.tabs).toMatchObject([{ state: 'away' }]);
    const refused = agent.error('add', { text: 'never' });
    await agent.call('session_status');
    await agent.skip(31_000);
    expect(await refused).toMatch(/^not-attached/);
    expect(await agent.tabs()).toEqual([]);

    await thaw();
    await expect.poll(agent.tabs).toMatchObject([{ id: 't1' }]);
    await agent.call('add', { text: 'after' });
    expect(await ran(page)).toEqual(['hold w', 'add after']);
  });

  test('holds up no call when its page code stops running, though its socket stays open', async () => {
    const { agent, page } = await pairedTab({ agent: { skipsTime: true } });
    const carryOn = await person.halt(page);
    const stuck = agent.error('add', { text: 'x' });
    for (const ms of [1000, 10_000, 5000]) {
      await agent.call('session_status');
      await agent.skip(ms);
    }
    expect(await stuck).toMatch(/^outcome-unknown/);
    expect(await agent.tabs()).toMatchObject([{ state: 'away' }]);
    await carryOn();
    await expect.poll(agent.tabs).toMatchObject([{ id: 't1', state: 'visible' }]);
  });
});
