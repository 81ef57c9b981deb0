// What a game is made of.

import { z } from 'zod';
import { limits } from './limits.ts';

export const kinds = ['board', 'deck', 'card', 'die', 'token'] as const;
export type Kind = (typeof kinds)[number];

export const patterns = ['checker', 'track', 'plain'] as const;

export const name = z.string().trim().min(1).max(limits.name);
export const coordinate = z.number().min(-limits.coordinate).max(limits.coordinate);

export const entityFields = z.strictObject({
  name,
  x: coordinate.describe('Left edge in pixels. A card is 140 by 196, a board square 80.'),
  y: coordinate,
  color: z.string().regex(/^#[\da-fA-F]{6}$/, 'Write a colour as #rrggbb'),
  symbol: z.string().max(16).describe('Deck, card, token: a large emoji or short value.'),
  text: z.string().max(400).describe('Card: its rules text.'),
  image: z.string().describe('All but dice: an id from image_import.'),
  deck: z.string().describe('Card: the id of its deck. Without one it lies face up on the table.'),
  sides: z.int().min(2).max(100).describe('Die.'),
  columns: z.int().min(1).max(24).describe('Board.'),
  rows: z.int().min(1).max(24).describe('Board.'),
  pattern: z.enum(patterns).describe('Board. A track numbers its squares.'),
});

type Fields = z.output<typeof entityFields>;
export type Field = keyof Fields;

export interface Entity extends Partial<Fields> {
  id: string;
  kind: Kind;
  name: string;
  x: number;
  y: number;
  color: string;
  /** Later entities lie on top of earlier ones, and come later in lists. */
  order: number;
}

const common = ['name', 'x', 'y', 'color'] as const;

/** The fields that each kind has. The server accepts these alone, and the inspector shows them. */
export const fieldsOf: Record<Kind, Field[]> = {
  board: [...common, 'columns', 'rows', 'pattern', 'image'],
  deck: [...common, 'symbol', 'image'],
  card: [...common, 'symbol', 'text', 'deck', 'image'],
  die: [...common, 'sides'],
  token: [...common, 'symbol', 'image'],
};

export const details = z.strictObject({
  name,
  about: z.string().max(200).describe('One line for the lobby.'),
  rules: z.string().max(10_000),
  seats: z.int().min(1).max(limits.seats),
});

export interface Game extends z.output<typeof details> {
  entities: Record<string, Entity>;
}

export const inOrder = <Item extends Entity>(items: Record<string, Item>) =>
  Object.values(items).sort((a, b) => a.order - b.order);

/** A look-up that an id such as "constructor" cannot fool. */
export const byId = <Item>(items: Record<string, Item>, id: string) =>
  Object.hasOwn(items, id) ? items[id] : undefined;

/** Cards in a deck have no place of their own. */
export const isPlaced = (entity: Entity) => entity.deck === undefined;
