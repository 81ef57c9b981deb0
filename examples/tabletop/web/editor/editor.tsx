import { useMemo, useState } from 'react';
import { byId, inOrder } from '../../shared/game.ts';
import { useRoom } from '../room.ts';
import { Button } from '../ui/button.tsx';
import { DeadEnd } from '../ui/dead-end.tsx';
import { Offline } from '../ui/offline.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { attempt } from '../ui/toast.tsx';
import type { EditorRoom } from './actions.ts';
import { Canvas } from './canvas.tsx';
import { EditorHeader } from './editor-header.tsx';
import { GameInspector } from './game-inspector.tsx';
import { Inspector } from './inspector.tsx';
import { Outline } from './outline.tsx';
import { useEditorTools } from './tools.ts';
import { Versions } from './versions.tsx';

const panels = ['Inspector', 'Pieces', 'Versions'] as const;

export function Editor({ room }: { room: EditorRoom }) {
  const { link } = useRoom(room);
  return link.is === 'ended' ? <DeadEnd reason={link.reason} /> : <Workspace room={room} />;
}

function Workspace({ room }: { room: EditorRoom }) {
  const { view, link } = useRoom(room);
  const [panel, setPanel] = useState<(typeof panels)[number]>('Inspector');
  const [selectedId, setSelectedId] = useState('');
  const entities = useMemo(() => inOrder(view.game.entities), [view.game.entities]);
  const selected = byId(view.game.entities, selectedId);
  useEditorTools(room);

  function select(id = '') {
    setSelectedId(id);
    if (id) setPanel('Inspector');
  }

  return (
    <div className="workspace">
      <EditorHeader room={room} view={view} />
      <Offline link={link} />
      {!view.lease && (
        <p className="banner" role="alert">
          This project is being edited in another tab, so this one only watches.
          <Button label="Edit here" onClick={() => attempt(room.call('lease_take', {}))} />
        </p>
      )}
      <main>
        <Canvas room={room} entities={entities} selected={selected} editable={view.lease} onSelect={select} />
        <aside className="sidebar">
          <Tabs names={panels} current={panel} onChange={setPanel} />
          {panel === 'Inspector' && selected && (
            <Inspector key={selected.id} room={room} view={view} entities={entities} entity={selected} />
          )}
          {panel === 'Inspector' && !selected && <GameInspector room={room} view={view} />}
          {panel === 'Pieces' && <Outline entities={entities} onSelect={select} />}
          {panel === 'Versions' && <Versions room={room} view={view} />}
        </aside>
      </main>
    </div>
  );
}
