import { sql } from 'kysely';
import type { Checked } from '../../shared/commands.ts';
import type { Game } from '../../shared/game.ts';
import { invalid } from '../../shared/refusal.ts';
import { type Database, fromJson, newId, toJson } from '../database.ts';

export function versionsOf(db: Database, project: string) {
  const versions = db.selectFrom('versions').where('project', '=', project);
  return {
    list: () => versions.select(['id', 'name', 'entities', 'savedAt']).orderBy(sql`rowid`, 'desc').execute(),

    async load(id: string) {
      const row = await versions.select('game').where('id', '=', id).executeTakeFirst();
      if (!row) invalid(`This project has no version "${id}". List the versions to see their ids.`);
      return fromJson(row.game);
    },

    /** Saves once for each `key`, which is what Tabwire asks of a restore point. */
    async save(game: Game, { name, key }: Checked<'version_save'>) {
      const earlier = key && (await versions.select('id').where('key', '=', key).executeTakeFirst());
      if (earlier) return earlier.id;
      const id = newId();
      const entities = Object.keys(game.entities).length;
      await db
        .insertInto('versions')
        .values({ id, project, key: key || null, name, entities, savedAt: Date.now(), game: toJson(game) })
        .execute();
      return id;
    },
  };
}
