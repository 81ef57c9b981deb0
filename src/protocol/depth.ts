import { limits } from './limits.ts';

/** Whether a JSON value nests past the limit. Checked before anything recursive may walk it. */
export function tooDeep(value: unknown, room: number = limits.depth): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return room === 0 || Object.values(value).some((child) => tooDeep(child, room - 1));
}
