import { describe, expect, test } from 'vitest';
import { startAgent } from '../support/agent.ts';
import { sharedBrowser } from '../support/browser.ts';
import { openPage, pair, ran, shown } from '../support/person.ts';
import { startSite } from '../support/site.ts';

const profile = sharedBrowser();

describe.each(['legacy', 'modern', 'sdk-1'] as const)('a %s client', (client) => {
  test('pairs, hears of the tools once, and calls them directly and by tool_call', async () => {
    const site = await startSite();
    const agent = await startAgent(site, { client, name: 'Some Client' });
    const page = await openPage(await profile(), site);
    expect(await agent.toolNames()).not.toContain('echo');

    await pair(page, agent);
    await shown(page, 'dialog').toBeNull();
    await shown(page, 'chip').toContain('Agent connected: Some Client');
    await expect.poll(() => agent.listChanges).toBe(1);
    expect(await agent.toolNames()).toContain('echo');

    expect(await agent.call('echo', { text: 'héllo 🎲' })).toBe('héllo 🎲');
    expect(await agent.call('tool_call', { name: 'add', arguments: { text: 'milk' } })).toBe('added');
    expect(await ran(page)).toEqual(['add milk']);
    expect(agent.listChanges).toBe(1);
    expect(agent.stderr).toBe('');
  });
});
