import { beforeAll, describe, expect, test } from 'vitest';
import { type Account, joinRoom, sharedApp } from './app.ts';

const app = sharedApp();
let host: Account;
let guest: Account;

beforeAll(async () => {
  host = await app.signUp('Host');
  guest = await app.signUp('Guest');
});

const pixel =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';
const ids = (cards: { id: string }[]) => cards.map(({ id }) => id);

async function sampleTable() {
  const lobby = await host.enter('lobby');
  const { table } = await lobby.call('table_create', { game: 'sample' });
  return { lobby, mine: await host.enter(`table/${table}`), theirs: await guest.enter(`table/${table}`) };
}

describe('accounts', () => {
  test('a room needs a sign-in and a page of this site', async () => {
    await expect(joinRoom(app.site, 'lobby', { origin: app.site })).rejects.toThrow('Sign in');
    const elsewhere = { cookie: host.cookie, origin: 'https://other.example' };
    await expect(joinRoom(app.site, 'lobby', elsewhere)).rejects.toThrow('403');
  });

  test('signing out closes the rooms that were open', async () => {
    const account = await app.signUp('Leaver');
    const editor = await account.newProject();
    await account.signOut();
    expect(await editor.closed).toContain('Sign in');
  });

  test('a blank name is refused with the reason', async () => {
    await expect(app.signUp('   ')).rejects.toThrow('Give a name');
  });

  test('127.0.0.1 leads to the one origin that holds the cookie', async () => {
    const response = await fetch(`${app.site.replace('localhost', '127.0.0.1')}/play?a=1`, {
      redirect: 'manual',
    });
    expect(response.headers.get('location')).toBe(`${app.site}/play?a=1`);
  });
});

describe('the editor', () => {
  test("another account cannot open a project, and nobody can open the sample's", async () => {
    const { view } = await host.newProject();
    await expect(guest.enter(`editor/${view.id}`)).rejects.toThrow('no such project');
    await expect(guest.enter('editor/sample')).rejects.toThrow('no such project');
  });

  test.each([
    [
      'entities_create',
      { entities: [{ kind: 'die' }, { kind: 'card', deck: 'nowhere' }] },
      'Create the deck',
    ],
    ['entities_create', { entities: [{ kind: 'die' }, { kind: 'die', id: 'night' }] }, 'is taken'],
    ['entities_create', { entities: [{ kind: 'die' }, { kind: 'token', sides: 4 }] }, 'has no "sides"'],
    ['entities_create', { entities: [{ kind: 'die' }, { kind: 'die', color: 'red' }] }, '#rrggbb'],
    ['entities_create', { entities: Array(4990).fill({ kind: 'die' }) }, 'at most 5000'],
    [
      'entities_update',
      {
        changes: [
          { id: 'night', name: 'New' },
          { id: 'trail', image: 'x' },
        ],
      },
      'Import it',
    ],
    ['entities_update', { changes: [{ id: 'night', name: 'New' }, { id: 'constructor' }] }, 'no entity'],
    ['entities_delete', { ids: ['night', 'nothing'] }, 'no entity'],
    ['version_restore', { version: 'nothing' }, 'no version'],
    ['dice_roll', {}, 'another page'],
  ])('an invalid %s changes nothing, even in part (%#)', async (command, input, cause) => {
    const editor = await host.newProject({ sample: true });
    const before = editor.view;
    await expect(editor.call(command, input)).rejects.toThrow(cause);
    expect((await host.enter(`editor/${before.id}`)).view).toEqual({ ...before, lease: false });
  });

  test('a tab without the lease sees every edit, and can make none', async () => {
    const first = await host.newProject();
    const second = await host.enter(`editor/${first.view.id}`);
    await first.call('entities_create', { entities: [{ kind: 'die', id: 'd6' }] });
    const { version } = await first.call('version_save', { name: 'One die' });
    await expect.poll(() => second.view).toEqual({ ...first.view, lease: false });

    const writes = {
      project_update: { name: 'Mine' },
      entities_create: { entities: [{ kind: 'die' }] },
      entities_update: { changes: [{ id: 'd6', sides: 8 }] },
      entities_delete: { ids: ['d6'] },
      image_import: { name: 'dot', type: 'image/png', data: pixel },
      version_save: { name: 'Mine' },
      version_restore: { version },
      project_publish: {},
      project_delete: {},
    };
    for (const [command, input] of Object.entries(writes)) {
      await expect(second.call(command, input)).rejects.toThrow(/forbidden.*edit lease/);
    }
  });

  test('the lease can be claimed, and passes on when its tab closes', async () => {
    const first = await host.newProject();
    const second = await host.enter(`editor/${first.view.id}`);
    await second.call('lease_take');
    await expect(first.call('project_update', { seats: 2 })).rejects.toThrow('edit lease');
    await second.leave();
    await expect.poll(() => first.view.lease).toBe(true);
    await first.call('project_update', { seats: 2 });
  });

  test('a restore point is saved once for each key, and restoring can itself be undone', async () => {
    const editor = await host.newProject({ sample: true });
    const whole = editor.view.game;
    const save = () => editor.call('version_save', { name: 'Before', key: 'session' });
    const [{ version }, again] = await Promise.all([save(), save()]);
    expect(again).toEqual({ version });

    expect(await editor.call('entities_delete', { ids: ['night'] })).toEqual({ deleted: 25 });
    const smaller = editor.view.game;
    await editor.call('version_restore', { version });
    expect(editor.view.game).toEqual(whole);
    expect(editor.view.versions).toHaveLength(2);
    await editor.call('version_restore', { version: editor.view.versions[0].id });
    expect(editor.view.game).toEqual(smaller);
  });

  test('in a project of 2,000 entities, an edit sends only what changed', async () => {
    const editor = await host.newProject();
    const created = await editor.call('entities_create', { entities: Array(2000).fill({ kind: 'card' }) });
    editor.received = '';
    await editor.call('entities_update', { changes: [{ id: created.ids[1000], name: 'Changed' }] });
    expect(editor.view.game.entities[created.ids[1000]].name).toBe('Changed');
    expect(editor.received.length).toBeLessThan(200);
  });

  test('others get the game as it was published, and lose it and its tables when it is deleted', async () => {
    const editor = await host.newProject({ sample: true });
    const { id } = editor.view;
    const lobby = await guest.enter('lobby');
    await expect(lobby.call('table_create', { game: id })).rejects.toThrow('is published');
    const { image } = await editor.call('image_import', { name: 'dot', type: 'image/png', data: pixel });
    const imageStatus = async (cookie: string) =>
      (await fetch(`${app.site}/images/${image}`, { headers: { cookie } })).status;
    expect([await imageStatus(guest.cookie), await imageStatus('')]).toEqual([200, 401]);

    await editor.call('project_publish');
    await editor.call('project_update', { name: 'Secret draft' });
    await expect.poll(() => ids(lobby.view.games)).toContain(id);
    const table = await guest.enter(`table/${(await lobby.call('table_create', { game: id })).table}`);
    expect(table.view.name).toBe('Test game');
    expect(lobby.received).not.toContain('Secret draft');

    await editor.call('project_delete');
    expect(await table.closed).toContain('deleted');
    await expect.poll(() => ids(lobby.view.games)).not.toContain(id);
    expect(await imageStatus(guest.cookie)).toBe(404);
  });

  test("only its host's lobby lists a play-test", async () => {
    const { table } = await (await host.newProject({ sample: true })).call('playtest_start');
    expect(ids((await host.enter('lobby')).view.tables)).toContain(table);
    expect(ids((await guest.enter('lobby')).view.tables)).not.toContain(table);
  });
});

describe('a table', () => {
  test('a spectator can make no move, nor take a seat that is taken', async () => {
    const { mine, theirs } = await sampleTable();
    await mine.call('seat_take');
    const moves = {
      seat_leave: {},
      deck_shuffle: { deck: 'night' },
      cards_draw: { deck: 'night' },
      card_play: { card: 'any' },
      piece_move: { piece: 'night', x: 1, y: 1 },
      dice_roll: {},
    };
    for (const [command, input] of Object.entries(moves)) {
      await expect(theirs.call(command, input)).rejects.toThrow('forbidden: Spectators');
    }
    await expect(theirs.call('seat_take', { seat: 1 })).rejects.toThrow('Free seats: 2, 3, 4');
    expect(mine.view.spectators).toEqual(['Guest']);
  });

  test('a hand reaches its own seat alone, and no other seat can touch it', async () => {
    const { mine, theirs } = await sampleTable();
    await mine.call('seat_take');
    await theirs.call('seat_take');
    await mine.call('cards_draw', { deck: 'night', count: 3 });
    const [card] = ids(mine.view.hand);
    await expect(theirs.call('card_play', { card })).rejects.toThrow(
      'forbidden: That card is not in your hand',
    );
    expect(theirs.view.seats[0].player.cards).toBe(3);
    expect(theirs.view.pieces.night.cards).toBe(21);
    expect(theirs.received).not.toMatch(/card-|Fox|Owl/);
    await expect(theirs.call('piece_move', { piece: card, x: 0, y: 0 })).rejects.toThrow('No piece');

    await mine.call('card_play', { card });
    await expect.poll(() => theirs.view.pieces[card]?.kind).toBe('card');
    await mine.call('seat_leave');
    await mine.call('seat_take');
    expect([mine.view.hand, mine.view.pieces.night.cards]).toEqual([[], 23]);
  });

  test('the badge follows the paired tab', async () => {
    const { mine, theirs } = await sampleTable();
    await mine.call('seat_take');
    await mine.call('agent_report', { active: true });
    await expect.poll(() => theirs.view.seats[0].player).toMatchObject({ agent: true, present: true });
    await mine.leave();
    await expect.poll(() => theirs.view.seats[0].player).toMatchObject({ agent: false, present: false });
  });

  test('only its host can close it', async () => {
    const { lobby, theirs } = await sampleTable();
    const table = theirs.view.id;
    await expect((await guest.enter('lobby')).call('table_close', { table })).rejects.toThrow(
      'Only its host',
    );
    await lobby.call('table_close', { table });
    expect(await theirs.closed).toContain('closed this table');
  });
});

test('killing the server in the middle of edits loses nothing that was answered, and halves no batch', async () => {
  const { mine } = await sampleTable();
  await mine.call('seat_take');
  await mine.call('cards_draw', { deck: 'night', count: 2 });
  await mine.call('dice_roll');
  const editor = await host.newProject();
  await editor.call('version_save', { name: 'Empty' });

  const batch = () => editor.call('entities_create', { entities: Array(100).fill({ kind: 'token' }) });
  const batches = Array.from({ length: 45 }, batch);
  const outcomes = Promise.allSettled(batches);
  await batches[2];
  await app.killAndRestart();

  const answered = (await outcomes).flatMap((outcome) =>
    outcome.status === 'fulfilled' ? outcome.value.ids : [],
  );
  const { view } = await host.enter(`editor/${editor.view.id}`);
  expect(answered.filter((id) => !view.game.entities[id])).toEqual([]);
  expect(Object.keys(view.game.entities).length % 100).toBe(0);
  expect(view.versions).toEqual(editor.view.versions);
  expect((await host.enter(`table/${mine.view.id}`)).view).toEqual({ ...mine.view, spectators: [] });
});
