import { UserPlus } from 'lucide-react';
import { useState } from 'react';
import type { LogLine } from '../../shared/views.ts';
import { useRoom } from '../room.ts';
import { Button } from '../ui/button.tsx';
import { DeadEnd } from '../ui/dead-end.tsx';
import { Header } from '../ui/header.tsx';
import { HelpMenu } from '../ui/help.tsx';
import { Offline } from '../ui/offline.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { attempt } from '../ui/toast.tsx';
import { Felt } from './felt.tsx';
import { Seats } from './seats.tsx';
import { type TableRoom, useAgentBadge, useTableTools } from './tools.ts';

const panels = ['Log', 'Rules'] as const;

const controls = {
  'Click a deck': 'Draw a card',
  'Click a card in your hand': 'Play it',
  'Click a die': 'Roll it',
  'Drag a piece, or use the arrow keys': 'Move it',
};

export function Table({ room }: { room: TableRoom }) {
  const { link } = useRoom(room);
  return link.is === 'ended' ? <DeadEnd reason={link.reason} /> : <Workspace room={room} />;
}

function Workspace({ room }: { room: TableRoom }) {
  const { view, link } = useRoom(room);
  const [panel, setPanel] = useState<(typeof panels)[number]>('Log');
  useTableTools(room);
  useAgentBadge(room);

  const invite = () =>
    attempt(navigator.clipboard.writeText(`${location.origin}/table/${view.id}`), {
      text: 'Link copied. Anyone with an account can join by it.',
    });

  return (
    <div className="workspace">
      <Header page="Table" title={view.name} tag={view.preview && 'Play-test'}>
        <HelpMenu controls={controls} />
        <Button label="Invite" icon={UserPlus} compact="narrow" onClick={invite} />
      </Header>
      <Offline link={link} />
      <main>
        <Felt room={room} view={view} />
        <aside className="sidebar">
          <Seats room={room} view={view} />
          <Tabs names={panels} current={panel} onChange={setPanel} />
          {panel === 'Log' && <Log lines={view.log} />}
          {panel === 'Rules' && <p className="rules">{view.rules || 'The designer has written no rules.'}</p>}
        </aside>
      </main>
    </div>
  );
}

function Log({ lines }: { lines: LogLine[] }) {
  return (
    <div className="log" role="log" aria-label="Game log">
      {lines.toReversed().map(({ id, seat, player, text }) => (
        <p key={id} data-seat={seat}>
          <b>{player}</b> {text}
        </p>
      ))}
      {lines.length === 0 && <p className="empty">Every move shows up here.</p>}
    </div>
  );
}
