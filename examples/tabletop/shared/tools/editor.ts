import { defineTool } from 'tabwire/tab';
import { z } from 'zod';
import { commands } from '../commands.ts';
import { kinds } from '../game.ts';
import { limits } from '../limits.ts';
import { paging } from './common.ts';

export const projectRead = defineTool({
  name: 'project_read',
  description:
    "Editor: read the project's name, rules, seats, images and entity counts, and whether this tab holds the edit lease.",
  effect: 'read',
  scope: 'read',
});

export const projectUpdate = defineTool({
  name: 'project_update',
  description: "Editor: change the project's name, blurb, rules or number of seats.",
  input: commands.project_update,
  effect: 'write',
  scope: 'edit',
});

export const entitiesList = defineTool({
  name: 'entities_list',
  description: 'Editor: list boards, decks, cards, dice and tokens, a page at a time.',
  input: paging.extend({
    kind: z.enum(kinds).optional(),
    deck: z.string().optional().describe('Only the cards of this deck.'),
    search: z.string().optional().describe('Only names that contain this.'),
  }),
  effect: 'read',
  scope: 'read',
});

export const entitiesCreate = defineTool({
  name: 'entities_create',
  description:
    'Editor: add entities in one batch: all of them, or none if any is invalid. Only kind is required. Those without x and y are laid out in free space.',
  input: commands.entities_create,
  effect: 'write',
  scope: 'edit',
});

export const entitiesUpdate = defineTool({
  name: 'entities_update',
  description: 'Editor: change the given fields of entities: all of them, or none if any change is invalid.',
  input: commands.entities_update,
  effect: 'write',
  scope: 'edit',
});

export const entitiesDelete = defineTool({
  name: 'entities_delete',
  description: 'Editor: delete entities. Deleting a deck deletes its cards.',
  input: commands.entities_delete,
  effect: 'destructive',
  scope: 'edit',
});

export const imageImport = defineTool({
  name: 'image_import',
  description: "Editor: add a PNG, JPEG, WebP, GIF or SVG image. Returns the id for an entity's image field.",
  files: { file: { accept: 'image/*', maxBytes: limits.imageFileBytes } },
  effect: 'write',
  scope: 'edit',
});

export const projectExport = defineTool({
  name: 'project_export',
  description: 'Editor: save the project and its images as a zip file.',
  effect: 'read',
  scope: 'read',
});

export const versionsList = defineTool({
  name: 'versions_list',
  description: "Editor: list the project's saved versions, newest first.",
  input: paging,
  effect: 'read',
  scope: 'read',
});

export const versionSave = defineTool({
  name: 'version_save',
  description: 'Editor: save the project as a named version.',
  input: commands.version_save.omit({ key: true }),
  effect: 'write',
  scope: 'edit',
});

export const versionRestore = defineTool({
  name: 'version_restore',
  description:
    'Editor: put the project back to a saved version. The present state is saved as a version first.',
  input: commands.version_restore,
  effect: 'destructive',
  scope: 'edit',
});

export const playtestStart = defineTool({
  name: 'playtest_start',
  description:
    'Editor: open an unlisted table of the project as it is now, in a new tab that joins this session. Then call seat_take. Others can join by its link.',
  effect: 'write',
  scope: 'play',
});

export const projectPublish = defineTool({
  name: 'project_publish',
  description: 'Editor: publish the project as it is now, for everyone to play. The person must approve.',
  effect: 'needs-click',
  scope: 'publish',
});

export const projectDelete = defineTool({
  name: 'project_delete',
  description: 'Editor: delete the project, its versions and its tables for good. The person must approve.',
  effect: 'needs-click',
  scope: 'publish',
});
