// A project that is open in its owner's tabs, of which one holds the edit lease.
import type { Game } from '../../shared/game.ts';
import { limits } from '../../shared/limits.ts';
import { forbidden, invalid, noLease } from '../../shared/refusal.ts';
import type { EditorView } from '../../shared/views.ts';
import { newId } from '../database.ts';
import type { Member, Room, RoomContext } from '../room.ts';
import { createTable } from '../table/tables.ts';
import { createEntities, deleteEntities, updateEntities } from './edits.ts';
import { loadProject, publishProject, saveProject } from './projects.ts';
import { versionsOf } from './versions.ts';

export async function openEditor(
  id: string,
  { db, members, closeRoom }: RoomContext,
): Promise<Room<EditorView> | undefined> {
  const project = await loadProject(db, id);
  if (!project) return undefined;
  const { owner } = project;
  const store = versionsOf(db, id);
  let { game } = project;
  let versions = await store.list();
  let images = await db.selectFrom('images').select(['id', 'name']).where('project', '=', id).execute();
  let published = !!(await db
    .selectFrom('games')
    .select('project')
    .where('project', '=', id)
    .executeTakeFirst());
  let claimant: Member | undefined;

  /** The lease is with the tab that last claimed it, or else with the one that has been here longest. */
  const holder = () => (claimant && members.has(claimant) ? claimant : members.values().next().value);
  const leased =
    <Input, Result>(handler: (input: Input, member: Member) => Result) =>
    (input: Input, member: Member) =>
      member === holder() ? handler(input, member) : forbidden(noLease);

  const imageIds = () => images.map((image) => image.id);
  const size = () => Object.keys(game.entities).length;

  async function commit(next: Game) {
    await saveProject(db, { id, owner }, game, next);
    game = next;
  }

  async function saveVersion(label: { name: string; key?: string }) {
    const version = await store.save(game, label);
    versions = await store.list();
    return { version };
  }

  return {
    owner,
    view: (member) => ({ id, game, lease: member === holder(), published, images, versions }),
    handlers: {
      lease_take: (_, member) => {
        claimant = member;
      },

      project_update: leased((details) => commit({ ...game, ...details })),

      entities_create: leased(async ({ entities }) => {
        const created = createEntities(game, entities, imageIds());
        await commit(created.game);
        return { ids: created.ids };
      }),

      entities_update: leased(async ({ changes }) => {
        await commit(updateEntities(game, changes, imageIds()));
        return { updated: changes.length };
      }),

      entities_delete: leased(async ({ ids }) => {
        const before = size();
        await commit(deleteEntities(game, ids));
        return { deleted: before - size() };
      }),

      image_import: leased(async ({ name, type, data }) => {
        if (images.length >= limits.images) {
          invalid(`A project holds at most ${limits.images} images. Use one that it already has.`);
        }
        const image = { id: newId(), name };
        await db
          .insertInto('images')
          .values({ ...image, project: id, type, base64: data })
          .execute();
        images = [...images, image];
        return { image: image.id };
      }),

      version_save: leased((label) => {
        if (versions.length >= limits.versions) {
          invalid(`A project keeps at most ${limits.versions} versions. Export it, and go on in a new one.`);
        }
        return saveVersion(label);
      }),

      version_restore: leased(async ({ version }) => {
        const saved = await store.load(version);
        await saveVersion({ name: 'Before a restore' });
        await commit(saved);
      }),

      playtest_start: (_, { user }) => createTable(db, { project: id, game, host: user, preview: true }),

      project_publish: leased(async (_, { user }) => {
        if (size() === 0) invalid('There is nothing to play yet. Add a board, cards, dice or tokens first.');
        await publishProject(db, id, user.name, game);
        published = true;
      }),

      project_delete: leased(async () => {
        const tables = await db.selectFrom('tables').select('id').where('project', '=', id).execute();
        await db.deleteFrom('projects').where('id', '=', id).execute();
        closeRoom(`editor/${id}`, 'This project has been deleted.');
        for (const table of tables)
          closeRoom(`table/${table.id}`, 'This game has been deleted by its author.');
      }),
    },
  };
}
