import { z } from 'zod';
import { limits } from '../limits.ts';

/** What a key may be allowed, in the words that its owner sees. */
export const scopes = {
  read: 'See your projects, tables and hand',
  edit: 'Create and change your projects',
  play: 'Open tables and play in your seat',
  publish: 'Publish and delete your projects',
};

/** Tabwire's ready-made tools, for the page and the manifest alike. */
export const diagnostics = {
  screenshot: true,
  panels: { canvas: '.surface', sidebar: '.sidebar' },
  console: true,
  readScope: 'read',
};

export const paging = z.strictObject({
  offset: z.int().min(0).max(limits.entities).default(0).describe('The nextOffset of the previous page.'),
  limit: z.int().min(1).max(limits.page).default(50),
});

export function pageOf<Item>(items: Item[], { offset, limit }: z.output<typeof paging>) {
  const end = offset + limit;
  return {
    total: items.length,
    nextOffset: end < items.length ? end : undefined,
    items: items.slice(offset, end),
  };
}
