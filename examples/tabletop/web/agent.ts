// The tab's one Tabwire instance. Each page offers its own tools on it.
import { createTabwire } from 'tabwire/tab';
import { diagnostics } from '../shared/tools/common.ts';
import type { EditorView } from '../shared/views.ts';
import type { Room } from './room.ts';
import { visit } from './visit.ts';

/** The editor says here which project it has open. No other page has a destructive tool. */
export const editing: { room?: Room<EditorView> } = {};

function project() {
  if (!editing.room) throw new Error('No project is open in this tab.');
  return editing.room;
}

export const agent = createTabwire({
  app: 'Tabletop',
  server: '/tabwire',
  ports: visit.bridgePorts,
  notice: 'At a table, other players will see “AI agent active” on your seat.',
  restorePoint: {
    document: () => editing.room?.view.id ?? '',
    save: (name, { key }) => project().call('version_save', { name, key }),
  },
  ...diagnostics,
});
