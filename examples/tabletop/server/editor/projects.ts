// Projects in the database. Each entity has its own row, so an edit writes only what it changed.
import { byId, type Game, inOrder } from '../../shared/game.ts';
import type { Summary } from '../../shared/views.ts';
import { type Database, fromJson, toJson } from '../database.ts';

export const emptyGame: Game = { name: '', about: '', rules: '', seats: 4, entities: {} };

/** SQLite caps the parameters of one statement. */
const rowsPerInsert = 1000;

export async function loadProject(db: Database, id: string) {
  const project = await db.selectFrom('projects').selectAll().where('id', '=', id).executeTakeFirst();
  if (!project) return undefined;
  const rows = await db.selectFrom('entities').selectAll().where('project', '=', id).execute();
  const entities = Object.fromEntries(rows.map((row) => [row.id, fromJson(row.entity)]));
  return { owner: project.owner, game: { ...fromJson(project.details), entities } };
}

/** Creates or updates a project, whole or not at all. */
export function saveProject(
  db: Database,
  { id, owner }: { id: string; owner: string },
  before: Game,
  after: Game,
) {
  const { entities, ...details } = after;
  const columns = { details: toJson(details), summary: toJson(summarise(after)), updatedAt: Date.now() };
  const removed = Object.keys(before.entities).filter((key) => !byId(entities, key));
  const changed = Object.values(entities)
    .filter((entity) => byId(before.entities, entity.id) !== entity)
    .map((entity) => ({ project: id, id: entity.id, entity: toJson(entity) }));

  return db.transaction().execute(async (tx) => {
    await tx
      .insertInto('projects')
      .values({ id, owner, ...columns })
      .onConflict((conflict) => conflict.doUpdateSet(columns))
      .execute();
    await tx.deleteFrom('entities').where('project', '=', id).where('id', 'in', removed).execute();
    for (let start = 0; start < changed.length; start += rowsPerInsert) {
      await tx
        .replaceInto('entities')
        .values(changed.slice(start, start + rowsPerInsert))
        .execute();
    }
  });
}

export async function publishProject(db: Database, project: string, author: string, game: Game) {
  await db
    .replaceInto('games')
    .values({
      project,
      author,
      summary: toJson(summarise(game)),
      game: toJson(game),
      publishedAt: Date.now(),
    })
    .execute();
}

function summarise({ name, about, seats, entities }: Game): Summary {
  const all = inOrder(entities);
  const faces = new Map(all.filter(({ kind }) => kind === 'card').map((card) => [card.name, card]));
  const cover = faces.size > 0 ? [...faces.values()] : all.filter(({ kind }) => kind !== 'board');
  return { name, about, seats, entities: all.length, cover: cover.slice(0, 3) };
}
