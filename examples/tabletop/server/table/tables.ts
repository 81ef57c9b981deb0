// Tables in the database. Each has its own copy of the game, so later edits leave it alone.
import type { Game } from '../../shared/game.ts';
import { limits } from '../../shared/limits.ts';
import { invalid } from '../../shared/refusal.ts';
import type { User } from '../../shared/views.ts';
import { type Database, fromJson, newId, toJson } from '../database.ts';
import { listingOf, setUp, type TableState } from './state.ts';

interface NewTable {
  project: string;
  game: Game;
  host: User;
  /** A play-test, which only its host's lobby lists. */
  preview: boolean;
}

const columnsOf = (table: TableState) => ({
  state: toJson(table),
  listing: toJson(listingOf(table)),
  updatedAt: Date.now(),
});

export async function createTable(db: Database, { project, game, host, preview }: NewTable) {
  const hosted = await db.selectFrom('tables').select('id').where('host', '=', host.id).execute();
  if (hosted.length >= limits.tables) {
    invalid(`You have ${limits.tables} tables open. Close some in the lobby first.`);
  }
  const id = newId();
  await db
    .insertInto('tables')
    .values({ id, project, host: host.id, preview: Number(preview), ...columnsOf(setUp(game, host.name)) })
    .execute();
  return { table: id };
}

export async function loadTable(db: Database, id: string) {
  const row = await db.selectFrom('tables').selectAll().where('id', '=', id).executeTakeFirst();
  return row && { preview: row.preview === 1, table: fromJson(row.state) };
}

export async function saveTable(db: Database, id: string, table: TableState) {
  await db.updateTable('tables').set(columnsOf(table)).where('id', '=', id).execute();
}
