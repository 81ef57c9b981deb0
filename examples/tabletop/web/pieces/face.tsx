// How each kind of piece looks, wherever it appears.
import { type CSSProperties, memo } from 'react';
import { sizeOf } from '../../shared/geometry.ts';
import type { Piece } from '../../shared/views.ts';

export const imageUrl = (id: string) => `/images/${id}`;

/** Which cells of a three-by-three grid hold a pip, by value. */
const pips = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/** Dark or light, whichever can be read on this colour. */
function inkOn(color: string) {
  const channel = (at: number) => Number.parseInt(color.slice(at, at + 2), 16);
  return 0.299 * channel(1) + 0.587 * channel(3) + 0.114 * channel(5) > 140 ? '#26221c' : '#fffdf8';
}

/** A `silent` face leaves it to its button to tell screen readers what it is. */
export const Face = memo(({ piece, silent }: { piece: Piece; silent?: boolean }) => {
  const style = { ...sizeOf(piece), '--color': piece.color, '--on': inkOn(piece.color) } as CSSProperties;
  return (
    // A new key replays the tumble, even when the die shows the same value again.
    <span
      key={piece.rolls}
      className={`face ${piece.kind}`}
      style={style}
      data-rolled={piece.rolls}
      aria-hidden={silent}
    >
      <Inside piece={piece} />
    </span>
  );
});

function Inside({ piece }: { piece: Piece }) {
  const { kind, name, symbol, image, text, cards } = piece;
  const art = image ? <img src={imageUrl(image)} alt="" draggable={false} /> : symbol;
  switch (kind) {
    case 'board':
      return <Squares board={piece} />;
    case 'die':
      return <DieValue die={piece} />;
    case 'token':
      return art;
    case 'deck':
      return (
        <>
          <span className="art">{art || '✦'}</span>
          <b>{name}</b>
          {cards !== undefined && <span className="count">{cards}</span>}
        </>
      );
    case 'card':
      return (
        <>
          <b>{name}</b>
          <span className="art">{art}</span>
          {text && <small>{text}</small>}
        </>
      );
  }
}

function Squares({ board: { columns = 1, rows = 1, pattern, image } }: { board: Piece }) {
  const squares = Array.from({ length: pattern === 'plain' ? 0 : columns * rows }, (_, index) => {
    const [row, column] = [Math.floor(index / columns), index % columns];
    const step = row * columns + (row % 2 === 0 ? column + 1 : columns - column);
    return (
      <span key={step} data-dark={(row + column) % 2 === 1}>
        {pattern === 'track' && step}
      </span>
    );
  });
  return (
    <span
      className="squares"
      style={{
        gridTemplate: `repeat(${rows}, 1fr) / repeat(${columns}, 1fr)`,
        backgroundImage: image && `url(${imageUrl(image)})`,
      }}
    >
      {squares}
    </span>
  );
}

function DieValue({ die: { sides = 6, value = sides } }: { die: Piece }) {
  if (sides !== 6) return <b>{value}</b>;
  return pips[value]?.map((cell) => (
    <i key={cell} style={{ gridArea: `${Math.floor(cell / 3) + 1} / ${(cell % 3) + 1}` }} />
  ));
}
