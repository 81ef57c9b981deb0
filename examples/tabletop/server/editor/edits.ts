// Edits as pure functions. Each returns a new game or refuses, so a bad batch changes nothing.
import { randomBytes } from 'node:crypto';
import type { Checked } from '../../shared/commands.ts';
import { byId, type Entity, fieldsOf, type Game, isPlaced, type Kind } from '../../shared/game.ts';
import { sizeOf } from '../../shared/geometry.ts';
import { limits } from '../../shared/limits.ts';
import { invalid } from '../../shared/refusal.ts';
import { freePlaces } from './layout.ts';

type Drafts = Checked<'entities_create'>['entities'];
type Changes = Checked<'entities_update'>['changes'];
type Entities = Game['entities'];

const defaults: Record<Kind, Pick<Entity, 'name' | 'color'> & Partial<Entity>> = {
  board: { name: 'Board', color: '#d9c59b', columns: 6, rows: 4, pattern: 'checker' },
  deck: { name: 'Deck', color: '#27406b' },
  card: { name: 'Card', color: '#c4532d' },
  die: { name: 'Die', color: '#fbf6ea', sides: 6 },
  token: { name: 'Token', color: '#e0a526' },
};

export function createEntities(game: Game, drafts: Drafts, images: string[]) {
  const existing = Object.values(game.entities);
  if (existing.length + drafts.length > limits.entities) {
    invalid(`A project holds at most ${limits.entities} entities. Delete some first.`);
  }
  const entities = { ...game.entities };
  const lastOrder = Math.max(0, ...existing.map(({ order }) => order));
  const created = drafts.map(
    ({ kind, id = `${kind}-${randomBytes(5).toString('hex')}`, ...fields }, index) => {
      if (byId(entities, id)) invalid(`The id "${id}" is taken. Choose another, or leave it out.`);
      checkFields(kind, fields);
      const entity: Entity = {
        id,
        kind,
        x: 0,
        y: 0,
        ...defaults[kind],
        ...fields,
        order: lastOrder + index + 1,
      };
      entities[id] = entity;
      return { entity, needsPlace: isPlaced(entity) && fields.x === undefined && fields.y === undefined };
    },
  );
  for (const { entity } of created) checkReferences(entity, entities, images);
  layOut(
    entities,
    created.filter(({ needsPlace }) => needsPlace).map(({ entity }) => entity),
  );
  return { game: { ...game, entities }, ids: created.map(({ entity }) => entity.id) };
}

export function updateEntities(game: Game, changes: Changes, images: string[]): Game {
  const entities = { ...game.entities };
  const leftTheirDeck: Entity[] = [];
  for (const { id, ...fields } of changes) {
    const before = find(entities, id);
    checkFields(before.kind, fields);
    const { image, deck, ...rest } = { ...before, ...fields };
    const entity = { ...rest, image: image ?? undefined, deck: deck ?? undefined };
    checkReferences(entity, entities, images);
    entities[id] = entity;
    if (isPlaced(entity) && !isPlaced(before) && fields.x === undefined) leftTheirDeck.push(entity);
  }
  layOut(entities, leftTheirDeck);
  return { ...game, entities };
}

export function deleteEntities(game: Game, ids: string[]): Game {
  const doomed = new Set<string | undefined>(ids.map((id) => find(game.entities, id).id));
  const kept = Object.entries(game.entities).filter(([id, { deck }]) => !doomed.has(id) && !doomed.has(deck));
  return { ...game, entities: Object.fromEntries(kept) };
}

/** Moves `unplaced`, which this edit made and nothing else holds yet, into free space. */
function layOut(entities: Entities, unplaced: Entity[]) {
  if (unplaced.length === 0) return;
  const moving = new Set(unplaced);
  const fixed = Object.values(entities).filter((entity) => isPlaced(entity) && !moving.has(entity));
  const nextPlace = freePlaces(fixed, unplaced.length);
  for (const entity of unplaced) Object.assign(entity, nextPlace(sizeOf(entity)));
}

const find = (entities: Entities, id: string) =>
  byId(entities, id) ?? invalid(`There is no entity "${id}". List the entities to see their ids.`);

function checkFields(kind: Kind, fields: object) {
  const allowed: string[] = fieldsOf[kind];
  const stray = Object.keys(fields).find((field) => !allowed.includes(field));
  if (stray) invalid(`A ${kind} has no "${stray}". Its fields are ${allowed.join(', ')}.`);
}

function checkReferences({ name, deck, image }: Entity, entities: Entities, images: string[]) {
  if (deck !== undefined && byId(entities, deck)?.kind !== 'deck') {
    invalid(`"${name}" names the deck "${deck}", and there is none with that id. Create the deck too.`);
  }
  if (image !== undefined && !images.includes(image)) {
    invalid(`"${name}" names the image "${image}", and this project has none with that id. Import it first.`);
  }
}
