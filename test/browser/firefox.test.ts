import { describe, expect, test } from 'vitest';
import { firefoxPath, launchFirefox, sharedBrowser } from '../support/browser.ts';
import { connected, join, paired, press, ran, reload, unpaired } from '../support/person.ts';

const profile = sharedBrowser(launchFirefox);
if (!firefoxPath) console.warn('Skipping the Firefox tests: none on PATH or in FIREFOX_PATH.');

describe.skipIf(!firefoxPath && process.env.CI !== 'true')('Firefox', () => {
  test.each([
    ['direct', 'plain'],
    ['relay', 'relay'],
  ] as const)('pairs, reloads, joins and disconnects on the %s path', async (path, setup) => {
    const { context, site, agent, page } = await paired(await profile(), { setup });
    const long = 'héllo 🎲'.repeat(50_000);
    expect(await agent.call('echo', { text: long })).toBe(long);

    await reload(page);
    await connected(page);
    await agent.call('add', { text: 'once' });
    expect(await ran(page)).toEqual(['add once']);
    expect(await agent.call('go', { text: '/next' })).toBe('going');
    expect(await agent.call('where')).toBe('/next');

    const second = await join(context, site, agent, '/second');
    expect(await agent.tabs()).toMatchObject([
      { id: 't3', path },
      { id: 't4', path },
    ]);
    await press(second, 'Disconnect');
    await unpaired(page);
  });
});
