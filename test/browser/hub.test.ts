import { expect, test } from 'vitest';
import { startAgent } from '../support/agent.ts';
import { sharedBrowser } from '../support/browser.ts';
import { freeze, halt, hide, openPage, pair, paired, partText, ran, shown } from '../support/person.ts';
import { listens } from '../support/ports.ts';
import { startSite } from '../support/site.ts';

const profile = sharedBrowser();

/** A tab that is paired with a bridge behind another bridge's hub. */
async function behindHub() {
  const site = await startSite();
  const hub = await startAgent(site, { name: 'Hub' });
  await hub.code();
  await hub.call('session_disconnect');
  const [agent, page] = await Promise.all([startAgent(site), openPage(await profile(), site)]);
  await pair(page, agent);
  expect(await listens(site.ports[1])).toBe(false);
  return { site, hub, agent, page };
}

test.each(['visible', 'hidden'])(
  'when the hub is killed, a follower takes its port and a %s tab returns with its write',
  async (state) => {
    const { site, hub, agent, page } = await behindHub();
    if (state === 'hidden') await hide(page);
    const write = agent.call('hold', { text: 'w' });
    await expect.poll(() => ran(page)).toEqual(['hold w']);

    hub.signal('SIGKILL');
    await page.evaluate('release()');
    expect(await write).toBe('finished w');
    expect(await ran(page)).toEqual(['hold w']);
    expect(await agent.tabs()).toMatchObject([{ id: 't1', state }]);
    expect(await Promise.all(site.ports.map((port) => listens(port)))).toEqual([true, false]);
  },
);

test('a suspended hub is left for the next port, and is no trouble when it wakes', async () => {
  const { site, hub, agent, page } = await behindHub();
  hub.signal('SIGSTOP');
  await expect.poll(() => listens(site.ports[1])).toBe(true);
  await expect.poll(agent.tabs).toMatchObject([{ id: 't1', state: 'visible' }]);
  await agent.call('add', { text: 'one' });

  hub.signal('SIGCONT');
  await pair(await openPage(await profile(), site), hub);
  await agent.call('add', { text: 'two' });
  expect(await ran(page)).toEqual(['add one', 'add two']);
});

test('bridges for different sites share one hub, and each site sees only its own', async () => {
  const first = await paired(await profile(), { agent: { name: 'First' } });
  const site = { ...(await startSite({ ports: first.site.ports })), home: first.site.home };
  const [agent, page] = await Promise.all([
    startAgent(site, { name: 'Second' }),
    openPage(first.context, site),
  ]);
  const sibling = await startAgent(first.site, { name: 'Sibling' });
  await agent.code();
  await sibling.code();
  await shown(first.page, 'waiting').toContain('Sibling is waiting');
  await pair(page, agent);
  expect(await partText(page, 'waiting')).toBeNull();
  expect(await listens(site.ports[1])).toBe(false);

  await first.agent.client.close();
  await agent.call('add', { text: 'second' });
  expect([await ran(first.page), await ran(page)]).toEqual([[], ['add second']]);
});

test('bridges that start at the same instant, with no home yet, end up on one hub', async () => {
  const site = await startSite();
  const names = ['Ash', 'Birch', 'Cedar', 'Dogwood'];
  const agents = await Promise.all(names.map((name) => startAgent(site, { name })));
  await Promise.all(agents.map((agent) => agent.code()));
  expect(await listens(site.ports[1])).toBe(false);
  const page = await openPage(await profile(), site);
  await page.click('#connect');
  for (const name of names) await shown(page, 'dialog').toContain(name);
});

test('an idle tab that stops answering heartbeats is dropped, and rejoins', async () => {
  const { agent, page } = await paired(await profile(), { agent: { skipsTime: true } });
  const carryOn = await halt(page);
  await agent.skip(30_000);
  expect(await agent.tabs()).toMatchObject([{ state: 'visible' }]);
  await agent.skip(10_000);
  expect(await agent.tabs()).toMatchObject([{ state: 'away' }]);
  await agent.skip(30_000);
  expect(await agent.tabs()).toEqual([]);
  await carryOn();
  await expect.poll(agent.tabs).toMatchObject([{ id: 't1', state: 'visible' }]);
});

test('a laptop that sleeps for hours wakes with its pairing', async () => {
  const { agent, page } = await paired(await profile(), { agent: { skipsTime: true } });
  const thaw = await freeze(page);
  await expect.poll(agent.tabs).toMatchObject([{ state: 'away' }]);
  await agent.skip(9 * 3_600_000);
  await thaw();
  expect(await agent.call('echo', { text: 'morning' })).toBe('morning');
});
