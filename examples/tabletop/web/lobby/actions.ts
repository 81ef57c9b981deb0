// The lobby's actions that are more than one command. Buttons and tools both call these.
import type { Input } from '../../shared/commands.ts';
import type { LobbyView } from '../../shared/views.ts';
import type { Room } from '../room.ts';
import { navigate } from '../router.ts';

export type LobbyRoom = Room<LobbyView>;

export async function createProject(room: LobbyRoom, input: Input<'project_create'>) {
  const created = await room.call('project_create', input);
  await navigate(`/editor/${created.project}`);
  return created;
}

export async function createTable(room: LobbyRoom, input: Input<'table_create'>) {
  const created = await room.call('table_create', input);
  await navigate(`/table/${created.table}`);
  return created;
}
