import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { strFromU8, unzipSync } from 'fflate';
import type { Page } from 'puppeteer-core';
import { expect, test } from 'vitest';
import { launchChromium, sharedBrowser } from '../support/browser.ts';
import { press, shown } from '../support/person.ts';
import { scratch } from '../support/scratch.ts';
import { sharedApp } from './app.ts';
import { agentOf, click, connect, makeKey, sees, signUp, textsOf, visit } from './visitor.ts';

// As in a browser whose owner has allowed Tabletop's pop-ups.
const profile = sharedBrowser(() => launchChromium(['--disable-popup-blocking']));
const app = sharedApp();

const flag =
  '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20"><path d="M0 0h40v20H0z" fill="red"/></svg>';
const crew = ['Anchor', 'Bosun', 'Cannon', 'Doubloon', 'Ensign', 'Fathom', 'Galley', 'Harbour'];
const names = (items: { name: string }[]) => items.map(({ name }) => name);

test.each([
  ['direct', '--no-relay', 'modern'],
  ['relay', '--relay', 'legacy'],
] as const)(
  'an agent builds, play-tests and publishes a game, on the %s path',
  async (path, only, client) => {
    const title = `Pirates, ${path}`;
    const folder = scratch({ 'flag.svg': flag });
    const [mine, theirs] = [await profile(), await profile()];

    // Sign up, turn access on, make a key, pair.
    const editor = await visit(mine, app.site);
    await signUp(editor, 'Host');
    const key = await makeKey(editor);
    const agent = await agentOf(app, { key, client, args: [only, '--allow-dir', folder] });
    const toolsAtFirst = await agent.toolNames();
    await click(editor, 'Tabletop lobby');
    await sees(editor, 'h1').toContain('Host');
    await connect(editor, agent);
    expect(await agent.tabs()).toMatchObject([{ path, owner: 'Host' }]);
    expect(names((await agent.json('lobby_read')).games)).toContain('Lantern Trail');

    // Build a card game with an imported image.
    const { project } = await agent.json('project_create', { name: title });
    await agent.call('project_update', { seats: 2, rules: 'The higher card wins.' });
    const { image } = await agent.json('image_import', { file: { path: join(folder, 'flag.svg') } });
    const cards = crew.map((name) => ({ kind: 'card', id: name, name, deck: 'crew' }));
    await agent.call('entities_create', {
      entities: [{ kind: 'deck', id: 'crew', name: 'Crew', image }, { kind: 'die', id: 'bones' }, ...cards],
    });
    await expect
      .poll(() => editor.$eval('[data-piece=crew] img', (img: any) => [img.naturalWidth, img.naturalHeight]))
      .toEqual([1024, 512]);
    const built = await agent.json('entities_list');
    expect(built.total).toBe(10);

    await agent.call('project_export');
    const zip = unzipSync(readFileSync(join(folder, `Pirates-${path}.zip`)));
    expect(Object.keys(zip)).toEqual(['project.json', `images/${image}.webp`]);
    expect(JSON.parse(strFromU8(zip['project.json'])).entities).toEqual(built.items);

    // Delete entities, and undo that from Versions.
    expect(await agent.error('entities_delete', { ids: ['crew'] })).toContain('confirm-required');
    expect(await agent.json('entities_delete', { ids: ['crew'], confirm: true })).toEqual({ deleted: 9 });
    expect(await agent.json('entities_delete', { ids: ['bones'], confirm: true })).toEqual({ deleted: 1 });
    await click(editor, 'Versions');
    await sees(editor, '.versions b').toBe('Before AI agent changes');
    await click(editor, 'Restore');
    await expect.poll(() => agent.json('entities_list')).toEqual(built);

    // The play-test joins by itself.
    const { url, tab } = await agent.json('playtest_start');
    expect(tab).toBe('opened');
    expect(await agent.error('cards_draw', { deck: 'crew' })).toMatch(/forbidden.*Spectators/s);
    expect(await agent.json('seat_take')).toEqual({ seat: 1 });
    const table = (await (await mine.waitForTarget((each) => each.url().startsWith(url))).page()) as Page;
    await shown(table, 'chip').toContain('Agent connected');

    // A round against a second account, who sees the badge and keeps their hand to themselves.
    const guest = await visit(theirs, url);
    await signUp(guest, 'Guest');
    await click(guest, 'Take a seat');
    await sees(guest, '.seats [data-seat="1"]').toContain('AI agent active');
    await sees(guest, '.seats [data-seat="2"]').not.toContain('AI agent active');
    await agent.call('deck_shuffle', { deck: 'crew' });
    const { drawn } = await agent.json('cards_draw', { deck: 'crew', count: 2 });
    await click(guest, 'Draw');
    await sees(guest, '.hand header small').toBe('1 card');
    const [secret] = await textsOf(guest, '.hand .card b');
    await expect.poll(async () => (await agent.json('table_read')).seats[1].player.cards).toBe(1);
    const seen = await agent.call('table_read');
    expect(names(JSON.parse(seen).hand)).toEqual(names(drawn));
    expect(seen).not.toContain(secret);
    expect(await agent.error('card_play', { card: secret })).toMatch(/forbidden.*not in your hand/s);
    await sees(guest, 'body').not.toContain(drawn[0].name);

    await agent.call('card_play', { card: drawn[0].id });
    const { rolled } = await agent.json('dice_roll');
    await sees(guest, '.log').toContain(`Host rolled ${rolled[0].value}Host played ${drawn[0].name}`);
    await guest.click('.hand .cards button');
    await expect.poll(async () => (await agent.json('table_read')).log).toContain(`Guest played ${secret}`);

    // A second editor tab can be read, but has no lease.
    const second = await visit(mine, `${app.site}/editor/${project}`);
    await press(second, 'Connect', 'invitation');
    await sees(second, '.banner').toContain('edited in another tab');
    await expect.poll(async () => (await agent.tabs())[2]?.tools).toContain('project_update');
    const [{ id: first }, , { id: other }] = await agent.tabs();
    expect(await agent.error('project_update', { name: 'Mutiny', tab: other })).toMatch(/forbidden.*lease/s);
    expect(await agent.json('project_read', { tab: other })).toMatchObject({ name: title, lease: false });

    // Publishing takes a click.
    await click(guest, 'Tabletop lobby');
    const published = agent.call('project_publish', { tab: first });
    await shown(editor, 'question').toContain(`Publish “${title}”`);
    await sees(guest, '.games').toContain('Lantern Trail');
    await sees(guest, '.games').not.toContain(title);
    await press(editor, 'Allow', 'question');
    await published;
    await sees(guest, '.games').toContain(title);

    // The manifest had every tool, so the client's list never changed.
    expect([await agent.toolNames(), agent.listChanges]).toEqual([toolsAtFirst, 0]);

    // Disconnecting ends the session in every tab, and takes the badge away.
    await guest.goto(url);
    await sees(guest, '.seats').toContain('AI agent active');
    await press(editor, 'Disconnect', 'chip');
    for (const page of [editor, table, second]) await shown(page, 'chip').toBeNull();
    await sees(guest, '.seats').not.toContain('AI agent active');
    // The bridge hears of it from the tab and from the server, in either order.
    expect(await agent.error('table_read')).toMatch(/^(not-attached|session-ended)/);
    expect(agent.stderr).toBe('');
  },
  180_000,
);
