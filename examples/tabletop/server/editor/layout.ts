import type { Entity } from '../../shared/game.ts';
import { boundsOf, gap, type Point, sizeOf } from '../../shared/geometry.ts';

/** Hands out free places in rows, going on from the lowest row that `placed` have begun. */
export function freePlaces(placed: Entity[], expected: number) {
  const { left, right, bottom } = boundsOf(placed);
  const edge = Math.max(right, left + 1000, left + Math.sqrt(expected) * 220);
  let y = placed.length > 0 ? Math.max(...placed.map((entity) => entity.y)) : 0;
  const lowestRow = placed.filter((entity) => entity.y + sizeOf(entity).height > y);
  let x = placed.length > 0 ? boundsOf(lowestRow).right + gap : 0;
  let floor = bottom;

  return ({ width, height }: ReturnType<typeof sizeOf>): Point => {
    if (x > left && x + width > edge) [x, y] = [left, floor + gap];
    const place = { x, y };
    x += width + gap;
    floor = Math.max(floor, y + height);
    return place;
  };
}
