import { type KeyboardEvent, memo, type PointerEvent, useState } from 'react';
import { type Point, sizeOf } from '../../shared/geometry.ts';
import type { Piece } from '../../shared/views.ts';
import { count } from '../../shared/words.ts';
import { followDrag } from './drag.ts';
import { Face } from './face.tsx';

/** One object for the life of a surface, so that a change to one piece renders that piece alone. */
export interface Handling {
  zoom(): number;
  holdCamera(): void;
  press(piece: Piece): void;
  move(piece: Piece, to: Point): Promise<unknown>;
}

interface Props {
  piece: Piece;
  /** Draws its shape and colour alone. */
  plain: boolean;
  selected: boolean;
  movable: boolean;
  handling: Handling;
}

const nudges: Record<string, Point | undefined> = {
  ArrowLeft: { x: -20, y: 0 },
  ArrowRight: { x: 20, y: 0 },
  ArrowUp: { x: 0, y: -20 },
  ArrowDown: { x: 0, y: 20 },
};

function titleOf({ name, value, cards, text }: Piece) {
  const detail = cards === undefined ? (value ?? text) : count(cards, 'card');
  return detail ? `${name}: ${detail}` : name;
}

export const Placed = memo(({ piece, plain, selected, movable, handling }: Props) => {
  // Where the pointer has it. It stays there until the server has taken or refused the move.
  const [held, setHeld] = useState<Point>();
  const { x, y } = held ?? piece;
  const shifted = (by: Point, zoom = 1) => ({
    x: Math.round(x + by.x / zoom),
    y: Math.round(y + by.y / zoom),
  });

  async function drop(to: Point) {
    handling.holdCamera();
    setHeld(to);
    await handling.move(piece, to);
    setHeld((now) => (now === to ? undefined : now));
  }

  function grab(event: PointerEvent<HTMLElement>) {
    followDrag(event, {
      move: (by) => setHeld(shifted(by, handling.zoom())),
      end: (by) => (by ? drop(shifted(by, handling.zoom())) : handling.press(piece)),
      cancel: () => setHeld(undefined),
    });
  }

  function nudge(event: KeyboardEvent) {
    const by = nudges[event.key];
    if (!by) return;
    event.preventDefault();
    drop(shifted(by));
  }

  return (
    <button
      type="button"
      className="placed"
      title={titleOf(piece)}
      aria-current={selected}
      data-piece={piece.id}
      data-movable={movable}
      data-held={held && true}
      style={{
        left: x,
        top: y,
        zIndex: piece.kind === 'board' ? 0 : piece.order,
        background: plain ? piece.color : undefined,
        ...sizeOf(piece),
      }}
      onPointerDown={movable ? grab : undefined}
      onKeyDown={movable ? nudge : undefined}
      // A click with no `detail` comes from the keyboard or a screen reader.
      onClick={({ detail }) => detail === 0 && handling.press(piece)}
    >
      {!plain && <Face piece={piece} silent />}
    </button>
  );
});
