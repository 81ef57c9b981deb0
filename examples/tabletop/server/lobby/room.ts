import { limits } from '../../shared/limits.ts';
import { forbidden, invalid } from '../../shared/refusal.ts';
import type { LobbyView, User } from '../../shared/views.ts';
import { type Database, fromJson, newId } from '../database.ts';
import { emptyGame, saveProject } from '../editor/projects.ts';
import type { Room, RoomContext } from '../room.ts';
import { createTable } from '../table/tables.ts';
import { sampleGame } from './sample.ts';

export function openLobby({ db, closeRoom }: RoomContext): Room<LobbyView> {
  return {
    view: async ({ user }) => ({
      projects: await projectsOf(db, user),
      games: await publishedGames(db),
      tables: await tablesFor(db, user),
    }),
    handlers: {
      async project_create({ name, sample }, { user }) {
        if ((await projectsOf(db, user)).length >= limits.projects) {
          invalid(`You have ${limits.projects} projects. Delete one first.`);
        }
        const id = newId();
        await saveProject(db, { id, owner: user.id }, emptyGame, {
          ...(sample ? sampleGame : emptyGame),
          name,
        });
        return { project: id };
      },

      async table_create({ game: project }, { user }) {
        const row = await db
          .selectFrom('games')
          .select('game')
          .where('project', '=', project)
          .executeTakeFirst();
        if (!row) invalid(`No game "${project}" is published. The lobby lists those that are.`);
        return createTable(db, { project, game: fromJson(row.game), host: user, preview: false });
      },

      async table_close({ table }, { user }) {
        const { numDeletedRows } = await db
          .deleteFrom('tables')
          .where('id', '=', table)
          .where('host', '=', user.id)
          .executeTakeFirstOrThrow();
        if (!numDeletedRows) forbidden('Only its host can close a table.');
        closeRoom(`table/${table}`, 'The host has closed this table.');
      },
    },
  };
}

async function projectsOf(db: Database, user: User) {
  const rows = await db
    .selectFrom('projects')
    .leftJoin('games', 'games.project', 'projects.id')
    .select(['id', 'projects.summary', 'updatedAt', 'publishedAt'])
    .where('owner', '=', user.id)
    .orderBy('updatedAt', 'desc')
    .execute();
  return rows.map(({ summary, publishedAt, ...row }) => ({
    ...row,
    ...fromJson(summary),
    published: publishedAt !== null,
  }));
}

async function publishedGames(db: Database) {
  const rows = await db
    .selectFrom('games')
    .select(['project as id', 'author', 'summary'])
    .orderBy('publishedAt', 'desc')
    .limit(limits.page)
    .execute();
  return rows.map(({ summary, ...row }) => ({ ...row, ...fromJson(summary) }));
}

async function tablesFor(db: Database, user: User) {
  const rows = await db
    .selectFrom('tables')
    .select(['id', 'host', 'preview', 'listing'])
    .where((where) => where('preview', '=', 0).or('host', '=', user.id))
    .orderBy((order) => order('host', '=', user.id), 'desc')
    .orderBy('updatedAt', 'desc')
    .limit(limits.page)
    .execute();
  return rows.map(({ id, host, preview, listing }) => ({
    id,
    ...fromJson(listing),
    yours: host === user.id,
    preview: preview === 1,
  }));
}
