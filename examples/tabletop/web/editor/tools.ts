import { useEffect } from 'react';
import { useTool } from 'tabwire/react';
import { byId, inOrder, kinds } from '../../shared/game.ts';
import { noLease } from '../../shared/refusal.ts';
import { pageOf } from '../../shared/tools/common.ts';
import * as specs from '../../shared/tools/editor.ts';
import { count, some } from '../../shared/words.ts';
import { agent, editing } from '../agent.ts';
import {
  deleteProject,
  deleteWarning,
  type EditorRoom,
  exportProject,
  importImage,
  publishWarning,
  startPlaytest,
} from './actions.ts';
import { named } from './outline.tsx';

export function useEditorTools(room: EditorRoom) {
  const allowed = () => room.view.lease || noLease;
  const entities = () => inOrder(room.view.game.entities);

  useEffect(() => {
    editing.room = room;
    return () => {
      editing.room = undefined;
    };
  }, [room]);

  useTool(agent, {
    ...specs.projectRead,
    run() {
      const { id, game, lease, published, images } = room.view;
      const all = entities();
      const counts = kinds.map((kind) => [kind, all.filter((entity) => entity.kind === kind).length]);
      return { id, ...game, entities: Object.fromEntries(counts), images, published, lease };
    },
  });

  useTool(agent, {
    ...specs.entitiesList,
    run({ kind, deck, search = '', ...page }) {
      const found = named(entities(), search).filter(
        (entity) => (!kind || entity.kind === kind) && (!deck || entity.deck === deck),
      );
      return pageOf(found, page);
    },
  });

  useTool(agent, { ...specs.projectUpdate, allowed, run: (input) => room.call('project_update', input) });
  useTool(agent, { ...specs.entitiesCreate, allowed, run: (input) => room.call('entities_create', input) });
  useTool(agent, { ...specs.entitiesUpdate, allowed, run: (input) => room.call('entities_update', input) });
  useTool(agent, {
    ...specs.entitiesDelete,
    allowed,
    describe({ ids }) {
      const names = ids.map((id) => byId(room.view.game.entities, id)?.name ?? id);
      const doomed = new Set(ids);
      const cards = entities().filter(({ deck }) => deck && doomed.has(deck)).length;
      return `Delete ${some(names)}${cards > 0 ? `, with ${count(cards, 'card')} inside` : ''}.`;
    },
    run: (input) => room.call('entities_delete', input),
  });

  useTool(agent, { ...specs.imageImport, allowed, run: ({ file }) => importImage(room, file) });
  useTool(agent, { ...specs.projectExport, run: () => exportProject(room.view) });

  useTool(agent, { ...specs.versionsList, run: (page) => pageOf(room.view.versions, page) });
  useTool(agent, { ...specs.versionSave, allowed, run: (input) => room.call('version_save', input) });
  useTool(agent, {
    ...specs.versionRestore,
    allowed,
    describe: ({ version }) =>
      `Put the project back to “${room.view.versions.find(({ id }) => id === version)?.name ?? version}”.`,
    run: (input) => room.call('version_restore', input),
  });

  useTool(agent, { ...specs.playtestStart, run: () => startPlaytest(room) });
  useTool(agent, {
    ...specs.projectPublish,
    allowed,
    describe: () => publishWarning(room.view.game),
    run: () => room.call('project_publish', {}),
  });
  useTool(agent, {
    ...specs.projectDelete,
    allowed,
    describe: () => deleteWarning(room.view.game),
    run: () => deleteProject(room),
  });
}
