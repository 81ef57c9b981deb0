import { defineTool } from 'tabwire/tab';
import { z } from 'zod';
import { commands } from '../commands.ts';

export const pageOpen = defineTool({
  name: 'page_open',
  description:
    'Go to the lobby, to the editor of a project, or to a table. Each page offers its own tools, and this one works on all of them.',
  input: z.strictObject({
    page: z.enum(['lobby', 'editor', 'table']),
    id: z.string().max(64).optional().describe('The project or table, from lobby_read.'),
  }),
  effect: 'write',
  scope: 'read',
});

export const lobbyRead = defineTool({
  name: 'lobby_read',
  description: "Lobby: list the person's projects, the published games and the open tables. Start here.",
  effect: 'read',
  scope: 'read',
});

export const projectCreate = defineTool({
  name: 'project_create',
  description: 'Lobby: create a project, and go to its editor.',
  input: commands.project_create,
  effect: 'write',
  scope: 'edit',
});

export const tableCreate = defineTool({
  name: 'table_create',
  description: 'Lobby: open a public table for a published game, and go to it as a spectator.',
  input: commands.table_create,
  effect: 'write',
  scope: 'play',
});
