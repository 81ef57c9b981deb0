import { X } from 'lucide-react';
import { useState } from 'react';
import type { LobbyView } from '../../shared/views.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Link } from '../ui/link.tsx';
import type { LobbyRoom } from './actions.ts';

type Tables = LobbyView['tables'];

export function OpenTables({ room, tables }: { room: LobbyRoom; tables: Tables }) {
  const [closing, setClosing] = useState<Tables[number]>();
  return (
    <aside>
      <h2>Open tables</h2>
      <ul className="panel rows">
        {tables.map((table) => (
          <li key={table.id}>
            <div>
              <b>{table.name}</b>
              <small>
                {table.preview ? 'Play-test' : table.host} · {table.players.length}/{table.seats} seated
              </small>
            </div>
            {table.yours && (
              <Button
                label="Close table"
                icon={X}
                look="quiet"
                compact="always"
                onClick={() => setClosing(table)}
              />
            )}
            <Link href={`/table/${table.id}`} className="button">
              {table.players.length < table.seats ? 'Join' : 'Watch'}
            </Link>
          </li>
        ))}
        {tables.length === 0 && (
          <li className="empty">Nobody is playing yet. Choose Play on a game to open a table.</li>
        )}
      </ul>
      {closing && (
        <Dialog
          title="Close this table?"
          action={{
            label: 'Close table',
            danger: true,
            run: () => room.call('table_close', { table: closing.id }),
          }}
          onClose={() => setClosing(undefined)}
        >
          <p>This game of {closing.name} ends for everyone at the table.</p>
        </Dialog>
      )}
    </aside>
  );
}
