import { Plus } from 'lucide-react';
import { useMemo } from 'react';
import { type Entity, isPlaced, type Kind, kinds } from '../../shared/game.ts';
import { count } from '../../shared/words.ts';
import { Face } from '../pieces/face.tsx';
import { Surface } from '../pieces/surface.tsx';
import { Button } from '../ui/button.tsx';
import { More } from '../ui/more.tsx';
import { attempt } from '../ui/toast.tsx';
import type { EditorRoom } from './actions.ts';
import { kindLooks } from './kinds.ts';

interface Props {
  room: EditorRoom;
  entities: Entity[];
  selected: Entity | undefined;
  editable: boolean;
  onSelect(id: string | undefined): void;
}

export function Canvas({ room, entities, selected, editable, onSelect }: Props) {
  const pieces = useMemo(() => withDeckSizes(entities), [entities]);
  const decks = entities.filter(({ kind }) => kind === 'deck');
  const deck = decks.find(({ id }) => id === selected?.id || id === selected?.deck) ?? decks[0];
  const cards = deck ? entities.filter((card) => card.deck === deck.id) : [];

  const add = (draft: { kind: Kind; deck?: string }) =>
    attempt(room.call('entities_create', { entities: [draft] }).then(({ ids }) => onSelect(ids[0])));

  return (
    <div className="stage">
      <Surface
        look="paper"
        pieces={pieces}
        selected={selected?.deck ?? selected?.id}
        movable={() => editable}
        onPress={(piece) => onSelect(piece?.id)}
        onMove={({ id }, to) => attempt(room.call('entities_update', { changes: [{ id, ...to }] }))}
      >
        <fieldset className="toolbar add" aria-label="Add a piece" disabled={!editable}>
          {kinds.map((kind) => (
            <Button
              key={kind}
              {...kindLooks[kind]}
              look="quiet"
              compact="narrow"
              onClick={() => add({ kind })}
            />
          ))}
        </fieldset>
        {entities.length === 0 && (
          <div className="hint">
            <h2>An empty table</h2>
            <p>Add a first piece from the bar above, or ask your AI agent to build a game with you.</p>
          </div>
        )}
      </Surface>
      {deck && (
        <section className="tray" aria-label={`Cards of ${deck.name}`}>
          <header>
            <h2>{deck.name}</h2>
            <small>{count(cards.length, 'card')}</small>
            <Button
              label="Add card"
              icon={Plus}
              disabled={!editable}
              onClick={() => add({ kind: 'card', deck: deck.id })}
            />
          </header>
          <div className="cards">
            <More key={deck.id} items={cards}>
              {(card) => (
                <button
                  key={card.id}
                  type="button"
                  aria-current={card === selected}
                  onClick={() => onSelect(card.id)}
                >
                  <Face piece={card} />
                </button>
              )}
            </More>
          </div>
        </section>
      )}
    </div>
  );
}

function withDeckSizes(entities: Entity[]) {
  const sizes = new Map<string | undefined, number>();
  for (const { deck } of entities) sizes.set(deck, (sizes.get(deck) ?? 0) + 1);
  return entities
    .filter(isPlaced)
    .map((entity) => (entity.kind === 'deck' ? { ...entity, cards: sizes.get(entity.id) ?? 0 } : entity));
}
