import { expect, test } from 'vitest';
import { startAgent } from '../support/agent.ts';
import * as person from '../support/person.ts';
import {
  allow,
  openDialog,
  openPage,
  pair,
  press,
  ran,
  shown,
  stateOf,
  unpaired,
} from '../support/person.ts';
import { onThisPath, stage } from './path.ts';

const { profile, newSite, pairedTab } = stage();

onThisPath('a session', () => {
  test('ends when the agent disconnects or its bridge exits, and stops what is running', async () => {
    const { agent, page } = await pairedTab();
    const underWay = agent.error('hold', { text: 'w' });
    await expect.poll(() => ran(page)).toEqual(['hold w']);
    await agent.call('session_disconnect');
    expect(await underWay).toMatch(/^outcome-unknown/);
    await unpaired(page);
    expect(await ran(page)).toEqual(['hold w', 'aborted w']);

    await pair(page, agent);
    await agent.client.close();
    await unpaired(page);
    expect(await person.stored(page)).not.toContain('secret');
  });

  test('is not inherited by the bridge that follows a killed one', async () => {
    const { site, agent, page } = await pairedTab();
    agent.signal('SIGKILL');
    await stateOf(page).toMatchObject({ status: 'reconnecting' });
    const next = await startAgent(site);
    const code = await next.code();
    await shown(page, 'waiting').toContain('Test Agent is waiting');
    expect(await next.tabs()).toEqual([]);
    await openDialog(page);
    await allow(page, code);
    expect(await next.json('session_status', { wait: true })).toMatchObject({ status: 'connected' });
  });

  test('keeps its tab until the person switches it, with the second agent’s code', async () => {
    const { site, agent: first, page } = await pairedTab({ agent: { name: 'First' } });
    const second = await startAgent(site, { name: 'Second' });
    await second.code();
    await shown(page, 'waiting').toContain('Second is waiting');
    await press(page, 'Switch');
    await shown(page, 'dialog').toContain('Switch this tab from First to Second?');
    await press(page, 'Deny');
    expect(await second.error('session_status', { wait: true })).toMatch(/^human-denied/);
    await shown(page, 'waiting').toBeNull();
    await first.call('add', { text: 'first' });

    const code = await second.code();
    await press(page, 'Switch');
    await allow(page, code);
    await stateOf(page).toMatchObject({ status: 'connected', agent: 'Second' });
    await second.call('session_status', { wait: true });
    await second.call('add', { text: 'second' });
    await expect.poll(first.tabs).toEqual([]);
    expect(await first.error('add', { text: 'late' })).toMatch(/^not-attached/);
    expect(await ran(page)).toEqual(['add first', 'add second']);
  });

  test('gets only the code that was meant for it when two agents wait', async () => {
    const site = await newSite();
    const agents = [await startAgent(site, { name: 'First' }), await startAgent(site, { name: 'Second' })];
    const codes = [await agents[0].code(), await agents[1].code()];
    const page = await openPage(await profile(), site);
    await openDialog(page);
    await press(page, 'Second', 'dialog');
    await allow(page, codes[0]);
    await person.problem(page).toBe('wrong-code');
    await allow(page, codes[1]);
    await stateOf(page).toMatchObject({ agent: 'Second' });
    expect(await agents[0].json('session_status')).toMatchObject({ status: 'waiting', tabs: [] });
  });

  test('takes one click and no code for a remembered agent, until it is forgotten', async () => {
    const { site, agent, page } = await pairedTab({ choose: ['Remember this agent'] });
    await expect.poll(() => person.stored(page)).toContain('tabwire:remembered');
    await agent.client.close();
    await unpaired(page);

    const stranger = await startAgent(site, { name: 'Stranger' });
    await stranger.code();
    await openDialog(page);
    await shown(page, 'code').not.toBeNull();
    await stranger.client.close();

    const restarted = await startAgent(site);
    await restarted.code();
    await shown(page, 'dialog').toContain('needs no code');
    expect(await restarted.tabs()).toEqual([]);
    await press(page, 'Allow', 'dialog');
    expect(await restarted.json('session_status', { wait: true })).toMatchObject({ status: 'connected' });

    await page.click('tabwire-ui >>> [aria-expanded]');
    await press(page, 'Forget');
    await restarted.call('session_disconnect');
    await unpaired(page);
    await restarted.code();
    await openDialog(page);
    await shown(page, 'code').not.toBeNull();
  });
});
