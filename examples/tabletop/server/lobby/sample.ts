// The game that a new installation offers.
import type { Checked } from '../../shared/commands.ts';
import type { Database } from '../database.ts';
import { createEntities } from '../editor/edits.ts';
import { emptyGame, publishProject, saveProject } from '../editor/projects.ts';

type Draft = Checked<'entities_create'>['entities'][number];

const rules = `Be the first to carry your lantern to square 40.

Each player takes a traveller and draws three cards.

On your turn, roll both dice and move by either one. You may then play one card. Draw back up to three.

If you land on another traveller, they step back two squares.`;

const cards = [
  { name: 'Fireflies', symbol: '✨', color: '#2f7d6b', text: 'Follow the lights. Move 3 squares.' },
  { name: 'Sly Fox', symbol: '🦊', color: '#c4532d', text: 'Swap places with the traveller just ahead.' },
  { name: 'Full Moon', symbol: '🌕', color: '#27406b', text: 'Move by both of your dice this turn.' },
  { name: 'Toadstools', symbol: '🍄', color: '#7a4a8c', text: 'The leader steps back 4 squares.' },
  { name: 'Wise Owl', symbol: '🦉', color: '#8a6234', text: 'Draw two more cards.' },
  { name: 'Campfire', symbol: '🔥', color: '#a3333d', text: 'Rest. No card can move you this round.' },
];

const travellers = [
  { name: 'Hare', symbol: '🐇', color: '#c4532d' },
  { name: 'Hedgehog', symbol: '🦔', color: '#3b6fb6' },
  { name: 'Frog', symbol: '🐸', color: '#e0a526' },
  { name: 'Badger', symbol: '🦡', color: '#7a4a8c' },
];

const drafts: Draft[] = [
  { kind: 'board', id: 'trail', name: 'The trail', x: 0, y: 0, columns: 10, rows: 4, pattern: 'track' },
  { kind: 'deck', id: 'night', name: 'Night deck', symbol: '🏮', x: 0, y: 384 },
  { kind: 'die', name: 'Ivory die', x: 862, y: 110 },
  { kind: 'die', name: 'Ember die', color: '#c4532d', x: 862, y: 190 },
  ...travellers.map((token, index): Draft => ({ kind: 'token', ...token, x: -76, y: 32 + index * 80 })),
  ...[1, 2, 3, 4].flatMap(() => cards.map((card): Draft => ({ kind: 'card', deck: 'night', ...card }))),
];

export const sampleGame = createEntities(
  {
    ...emptyGame,
    name: 'Lantern Trail',
    about: 'Roll the dice, play your luck, and race your friends through the night woods.',
    rules,
  },
  drafts,
  [],
).game;

/** Its owner is no account, so nobody can change or delete it. */
export async function publishSample(db: Database) {
  if (await db.selectFrom('games').select('project').where('project', '=', 'sample').executeTakeFirst())
    return;
  await saveProject(db, { id: 'sample', owner: '' }, emptyGame, sampleGame);
  await publishProject(db, 'sample', 'Tabletop', sampleGame);
}
