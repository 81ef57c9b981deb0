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

export function boxOf(entity: Entity) {
  const { width, height } = sizeOf(entity);
  return { left: entity.x, top: entity.y, right: entity.x + width, bottom: entity.y + height };
}

export type Bounds = ReturnType<typeof boxOf>;

export function boundsOf(entities: Entity[]): Bounds {
  if (entities.length === 0) return { left: 0, top: 0, right: 0, bottom: 0 };
  return entities.map(boxOf).reduce((a, b) => ({
    left: Math.min(a.left, b.left),
    top: Math.min(a.top, b.top),
    right: Math.max(a.right, b.right),
    bottom: Math.max(a.bottom, b.bottom),
  }));
}

export const overlap = (a: Bounds, b: Bounds) =>
  a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
