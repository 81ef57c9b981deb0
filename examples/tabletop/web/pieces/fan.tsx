import type { Entity } from '../../shared/game.ts';
import { Face } from './face.tsx';

/** A few pieces spread out as an illustration. */
export function Fan({ pieces }: { pieces: Entity[] }) {
  return (
    <span className="fan" aria-hidden>
      {pieces.map((piece, index) => {
        const side = index - (pieces.length - 1) / 2;
        return (
          <span key={piece.id} style={{ rotate: `${side * 11}deg`, translate: `0 ${Math.abs(side) * 14}px` }}>
            <Face piece={piece} />
          </span>
        );
      })}
    </span>
  );
}
