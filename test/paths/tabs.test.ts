import { expect, test } from 'vitest';
import * as person from '../support/person.ts';
import { connected, join, openPage, press, ran, shown, stateOf, unpaired } from '../support/person.ts';
import { onThisPath, path, stage } from './path.ts';

const { profile, pairedTab } = stage(['--disable-popup-blocking']);
const withRestorePoints = () => ({ restorePoint: { document: () => 'notes', save() {} } });

async function openedBy(context: any, action: () => Promise<unknown>) {
  const known = new Set(context.targets());
  await action();
  const page = await (
    await context.waitForTarget((each: any) => each.type() === 'page' && !known.has(each))
  ).page();
  await person.loaded(page);
  return page;
}

onThisPath('more tabs', () => {
  test('one that a tool opens joins by itself with its opener’s options, and its link works once', async () => {
    const { context, site, agent, page } = await pairedTab({
      options: withRestorePoints,
      choose: ['Ask me each time'],
    });
    const opened = await openedBy(context, async () => {
      await agent.call('open', { text: '/preview?x=1' });
      expect(await agent.error('where')).toMatch(/^ambiguous-tab.*preview/);
    });
    await stateOf(opened).toMatchObject({ status: 'connected', consent: { destructive: 'ask' } });
    expect(await person.partText(opened, 'invitation')).toBeNull();
    await expect.poll(agent.tabs).toMatchObject([{ id: 't1' }, { page: `${site.url}/preview?x=1` }]);
    expect(await agent.call('where', { tab: 't1' })).toBe('/');
    await connected(page);

    const used = site.requests.find((url) => url.startsWith('/preview')) as string;
    for (const link of [used, used.replace(/[0-9a-f]{32}/, 'a'.repeat(32))]) {
      const again = await openPage(context, site, link);
      await shown(again, 'invitation').toContain('Connect this tab to Test Agent');
      await unpaired(again);
    }
    expect(await agent.tabs()).toHaveLength(2);
  });

  test('a hand-off link is worth nothing once its opener has gone', async () => {
    const { context, site, agent, page } = await pairedTab();
    await page.evaluate('window.open = (url) => { window.link = url.pathname + url.search; return window; }');
    await agent.call('open', { text: '/preview' });
    const link = (await page.evaluate('link')) as string;
    await page.close();
    const late = await openPage(context, site, link);
    await shown(late, 'invitation').toContain('Connect this tab to');
    await unpaired(late);
    expect((await agent.tabs()).filter((tab) => tab.page.includes('preview'))).toEqual([]);
  });

  test('one that the person opens or duplicates takes a click, and another browser a code', async () => {
    const { context, site, agent, page } = await pairedTab({ options: withRestorePoints });
    const copy = await openedBy(context, () => page.evaluate('void open("/copy")'));
    await shown(copy, 'invitation').toMatch(/Connect this tab to Test Agent.*with a restore point first/s);
    expect(await agent.tabs()).toMatchObject([{ id: 't1', page: `${site.url}/` }]);
    await press(copy, 'Connect', 'invitation');
    await stateOf(copy).toMatchObject({ status: 'connected', consent: { destructive: 'restore-point' } });
    expect(await agent.call('where', { tab: 't1' })).toBe('/');

    await page.close();
    await copy.close();
    const later = await openPage(context, site, '/later');
    await shown(later, 'invitation').toMatch(/Ask me each time.*No in-browser agents.*No exact/s);
    await press(later, 'Connect', 'invitation');
    await stateOf(later).toMatchObject({ status: 'connected', consent: { destructive: 'ask' } });

    const elsewhere = await openPage(await profile(), site);
    await person.openDialog(elsewhere);
    await person.problem(elsewhere).toBe('no-bridge');
    expect(await person.partText(elsewhere, 'invitation')).toBeNull();
    await person.allow(elsewhere, await agent.code());
    await connected(elsewhere);
  });

  test('calls go to the named tab, the selected one or the only one, and never to another', async () => {
    const { context, site, agent, page } = await pairedTab({
      path: '/a',
      tools: (agent) => {
        const here = location.pathname.slice(1);
        agent.tool({ name: `only_${here}`, description: 'Here.', effect: 'read', run: () => here });
        agent.tool({
          name: 'health',
          description: 'Fails in b.',
          effect: 'read',
          diagnostic: true,
          run: () => (here === 'b' ? Promise.reject(new Error('b is ill')) : `${here} is well`),
        });
      },
    });
    const second = await join(context, site, agent, '/b');
    await expect.poll(agent.tabs).toEqual(
      ['a', 'b'].map((name, index) => ({
        id: `t${index + 1}`,
        title: `Page /${name}`,
        page: `${site.url}/${name}`,
        owner: path === 'relay' ? 'ADA' : null,
        path,
        state: index ? 'visible' : 'hidden',
        selected: false,
        tools: expect.arrayContaining(['echo', `only_${name}`]),
      })),
    );

    expect(await agent.error('add', { text: 'x' })).toMatch(/^ambiguous-tab.*t1 .*\/a.*t2 .*\/b/);
    expect((await agent.raw('only_b')).content).toMatchObject([
      { text: 'b' },
      { text: expect.stringContaining('t2') },
    ]);
    await agent.call('add', { text: 'named', tab: 't2' });
    await agent.call('session_select_tab', { tab: 't1' });
    await agent.call('add', { text: 'selected' });
    expect(await agent.call('only_b')).toBe('b');
    expect(await agent.error('only_b', { tab: 't1' })).toMatch(/^unknown-tool/);
    expect(await agent.error('echo', { text: '', tab: 't9' })).toMatch(/^not-attached.*no tab t9/);

    const all = await agent.raw('health', { tab: 'all' });
    expect(all.isError).toBeFalsy();
    expect(JSON.stringify(all.content)).toMatch(/a is well.*t1.*b is ill.*t2/);
    expect(await agent.error('add', { text: 'x', tab: 'all' })).toMatch(/^invalid-input.*diagnostic/);
    expect([await ran(page), await ran(second)]).toEqual([['add selected'], ['add named']]);

    await page.close();
    await expect.poll(agent.tabs).toMatchObject([{ state: 'away' }, {}]);
    expect(await agent.error('add', { text: 'lost' })).toMatch(/^not-attached/);
    expect(await ran(second)).toEqual(['add named']);
  });

  test('Disconnect in one tab ends the session in all, and leaves no grant', async () => {
    const { context, site, agent, page } = await pairedTab();
    const second = await join(context, site, agent, '/b');
    await press(second, 'Disconnect');
    for (const each of [page, second]) {
      await unpaired(each);
      await shown(each, 'chip').toBeNull();
      await expect.poll(() => person.stored(each)).not.toContain('secret');
    }
    await expect.poll(() => agent.json('session_status')).toMatchObject({ status: 'ended' });
    expect(await agent.error('echo', { text: '' })).toMatch(/^(not-attached|session-ended)/);
  });

  test('Disconnect holds in every tab, frozen ones too, while the bridge is out of reach', async () => {
    const { context, site, agent, page } = await pairedTab();
    const second = await join(context, site, agent, '/b');
    const thaw = await person.freeze(page);
    agent.signal('SIGSTOP');
    await press(second, 'Disconnect');
    await unpaired(second);
    agent.signal('SIGCONT');
    await thaw();
    await unpaired(page);
    expect(await agent.raw('add', { text: 'x', tab: 't1' })).toMatchObject({ isError: true });
    expect(await ran(page)).toEqual([]);
  });
});
