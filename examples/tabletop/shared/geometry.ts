import type { Entity } from './game.ts';

export interface Point {
  x: number;
  y: number;
}

const square = 80;
const boardFrame = 36;
export const gap = 24;

export function sizeOf({ kind, columns = 1, rows = 1 }: Pick<Entity, 'kind' | 'columns' | 'rows'>) {
  if (kind === 'board') return { width: columns * square + boardFrame, height: rows * square + boardFrame };
  if (kind === 'die') return { width: 64, height: 64 };
  if (kind === 'token') return { width: 52, height: 52 };
  return { width: 140, height: 196 };
}

export function boundsOf(entities: Entity[]) {
  if (entities.length === 0) return { left: 0, top: 0, right: 0, bottom: 0 };
  return {
    left: Math.min(...entities.map(({ x }) => x)),
    top: Math.min(...entities.map(({ y }) => y)),
    right: Math.max(...entities.map((entity) => entity.x + sizeOf(entity).width)),
    bottom: Math.max(...entities.map((entity) => entity.y + sizeOf(entity).height)),
  };
}

export type Bounds = ReturnType<typeof boundsOf>;

export const overlap = (a: Bounds, b: Bounds) =>
  a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
