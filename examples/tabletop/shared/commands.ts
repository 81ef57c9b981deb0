// Everything that anyone can ask of the server. A button and a tool send the very same command.

import { z } from 'zod';
import { coordinate, details, entityFields, kinds, name } from './game.ts';
import { limits } from './limits.ts';

const id = z.string().max(64);
const nothing = z.strictObject({});
const batch = <Item extends z.ZodType>(item: Item) => z.array(item).min(1).max(limits.entities);

const draft = entityFields.partial().extend({
  kind: z.enum(kinds),
  id: id
    .regex(/^[a-zA-Z][\w-]*$/, 'An id starts with a letter, and goes on with letters, digits, _ or -')
    .optional()
    .describe('Choose one so that cards in this batch can name their deck.'),
});

const change = entityFields.partial().extend({
  id,
  image: id.nullable().optional().describe('An id from image_import, or null for none.'),
  deck: id.nullable().optional().describe('Card: a deck id, or null to lay it on the table.'),
});

export const commands = {
  // In the lobby
  project_create: z.strictObject({
    name,
    sample: z.boolean().optional().describe('Start from a copy of the sample game.'),
  }),
  table_create: z.strictObject({ game: id }),
  table_close: z.strictObject({ table: id }),

  // In the editor
  lease_take: nothing,
  project_update: details.partial(),
  entities_create: z.strictObject({ entities: batch(draft) }),
  entities_update: z.strictObject({ changes: batch(change) }),
  entities_delete: z.strictObject({ ids: batch(id) }),
  image_import: z.strictObject({ name, type: z.enum(['image/webp', 'image/png']), data: z.base64() }),
  version_save: z.strictObject({ name, key: z.string().max(500).optional() }),
  version_restore: z.strictObject({ version: id }),
  playtest_start: nothing,
  project_publish: nothing,
  project_delete: nothing,

  // At a table
  agent_report: z.strictObject({ active: z.boolean() }),
  seat_take: z.strictObject({
    seat: z.int().min(1).max(limits.seats).optional().describe('By default, the first free one.'),
  }),
  seat_leave: nothing,
  deck_shuffle: z.strictObject({
    deck: id,
    gather: z.boolean().optional().describe('First put its played cards back.'),
  }),
  cards_draw: z.strictObject({ deck: id, count: z.int().min(1).max(limits.hand).default(1) }),
  card_play: z.strictObject({ card: id, x: coordinate.optional(), y: coordinate.optional() }),
  piece_move: z.strictObject({ piece: id, x: coordinate, y: coordinate }),
  dice_roll: z.strictObject({ dice: batch(id).optional().describe('By default, all of them.') }),
};

interface Results {
  project_create: { project: string };
  table_create: { table: string };
  entities_create: { ids: string[] };
  entities_update: { updated: number };
  entities_delete: { deleted: number };
  image_import: { image: string };
  version_save: { version: string };
  playtest_start: { table: string };
  seat_take: { seat: number };
  cards_draw: { drawn: { id: string; name: string; symbol?: string; text?: string }[] };
  dice_roll: { rolled: { id: string; value: number }[] };
}

export type Command = keyof typeof commands;
export type Input<Name extends Command> = z.input<(typeof commands)[Name]>;
export type Checked<Name extends Command> = z.output<(typeof commands)[Name]>;
export type Result<Name extends Command> = Name extends keyof Results ? Results[Name] : unknown;
