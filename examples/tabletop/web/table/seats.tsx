import { Bot } from 'lucide-react';
import type { TableView } from '../../shared/views.ts';
import { count, some } from '../../shared/words.ts';
import { Button } from '../ui/button.tsx';
import { initial } from '../ui/header.tsx';
import { attempt } from '../ui/toast.tsx';
import type { TableRoom } from './tools.ts';

export function Seats({ room, view }: { room: TableRoom; view: TableView }) {
  return (
    <section className="seats">
      <h2>Seats</h2>
      <ul className="rows">
        {view.seats.map(({ seat, player }) => (
          <li key={seat} data-seat={seat}>
            <span className="avatar" data-free={!player} aria-hidden>
              {player ? initial(player.name) : seat}
            </span>
            {player ? (
              <div>
                <b>{player.name}</b>
                <small>
                  {count(player.cards, 'card')}
                  {!player.present && ' · away'}
                  {player.agent && (
                    <span className="tag agent">
                      <Bot size={13} aria-hidden />
                      AI agent active
                    </span>
                  )}
                </small>
              </div>
            ) : (
              <div className="free">Free seat</div>
            )}
            {seat === view.seat && (
              <Button label="Leave" look="quiet" onClick={() => attempt(room.call('seat_leave', {}))} />
            )}
            {!player && !view.seat && (
              <Button label="Sit here" onClick={() => attempt(room.call('seat_take', { seat }))} />
            )}
          </li>
        ))}
      </ul>
      {view.spectators.length > 0 && <small>Watching: {some(view.spectators)}</small>}
    </section>
  );
}
