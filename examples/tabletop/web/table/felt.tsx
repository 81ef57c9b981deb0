// The table itself, and below it the viewer's hand.
import { Armchair, Dices, Hand, Shuffle, Undo2 } from 'lucide-react';
import { useState } from 'react';
import type { Command, Input } from '../../shared/commands.ts';
import type { Piece, TableView } from '../../shared/views.ts';
import { count } from '../../shared/words.ts';
import { Face } from '../pieces/face.tsx';
import { Surface } from '../pieces/surface.tsx';
import { Button } from '../ui/button.tsx';
import { attempt } from '../ui/toast.tsx';
import type { TableRoom } from './tools.ts';

export function Felt({ room, view }: { room: TableRoom; view: TableView }) {
  const send = <Name extends Command>(command: Name, input: Input<Name>) =>
    attempt(room.call(command, input));
  const seated = view.seat !== undefined;
  const pieces = Object.values(view.pieces);
  const [deckId, setDeckId] = useState<string>();
  const decks = pieces.filter(({ kind }) => kind === 'deck');
  const deck = (decks.find(({ id }) => id === deckId) ?? decks[0])?.id;

  function press(piece: Piece | undefined) {
    if (piece?.kind === 'die') send('dice_roll', { dice: [piece.id] });
    if (piece?.kind !== 'deck') return;
    setDeckId(piece.id);
    send('cards_draw', { deck: piece.id });
  }

  return (
    <div className="stage">
      <Surface
        look="felt"
        pieces={pieces}
        movable={({ kind }) => seated && kind !== 'board'}
        onPress={press}
        onMove={({ id }, to) => send('piece_move', { piece: id, ...to })}
      />
      {seated ? (
        <section className="tray hand" aria-label="Your hand">
          <header>
            <h2>Your hand</h2>
            <small>{count(view.hand.length, 'card')}</small>
            {decks.length > 1 && (
              <select aria-label="Deck" value={deck} onChange={({ target }) => setDeckId(target.value)}>
                {decks.map(({ id, name }) => (
                  <option key={id} value={id}>
                    {name}
                  </option>
                ))}
              </select>
            )}
            {deck && (
              <>
                <Button
                  label="Draw"
                  icon={Hand}
                  compact="narrow"
                  onClick={() => send('cards_draw', { deck })}
                />
                <Button
                  label="Shuffle"
                  icon={Shuffle}
                  compact="narrow"
                  onClick={() => send('deck_shuffle', { deck })}
                />
                <Button
                  label="Gather"
                  icon={Undo2}
                  compact="narrow"
                  onClick={() => send('deck_shuffle', { deck, gather: true })}
                />
              </>
            )}
            {pieces.some(({ kind }) => kind === 'die') && (
              <Button label="Roll" icon={Dices} compact="narrow" onClick={() => send('dice_roll', {})} />
            )}
          </header>
          <div className="cards">
            {view.hand.map((card) => (
              <button
                key={card.id}
                type="button"
                title={`Play ${card.name}`}
                onClick={() => send('card_play', { card: card.id })}
              >
                <Face piece={card} />
              </button>
            ))}
            {view.hand.length === 0 && <p>Cards that you draw land here, where only you can see them.</p>}
          </div>
        </section>
      ) : (
        <section className="tray hand" aria-label="Watching">
          <header>
            <h2>You are watching</h2>
            {view.seats.some(({ player }) => !player) && (
              <Button
                label="Take a seat"
                icon={Armchair}
                look="primary"
                onClick={() => send('seat_take', {})}
              />
            )}
          </header>
        </section>
      )}
    </div>
  );
}
