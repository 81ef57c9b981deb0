// All that there is to know about a table, and the part of it that one person may see.
import { randomInt } from 'node:crypto';
import { type Entity, type Game, inOrder, isPlaced } from '../../shared/game.ts';
import type { LogLine, Piece, TableView, User } from '../../shared/views.ts';

export interface Player extends User {
  seat: number;
  hand: Entity[];
}

export interface TableState {
  name: string;
  rules: string;
  host: string;
  seats: number;
  /** What lies in the open. */
  pieces: Record<string, Readonly<Piece>>;
  /** The face-down cards of each deck, top card last. These never leave the server. */
  decks: Record<string, Entity[]>;
  players: Player[];
  log: LogLine[];
}

export function setUp({ name, rules, seats, entities }: Game, host: string): TableState {
  const all = inOrder(entities);
  const pieces = Object.fromEntries(all.filter(isPlaced).map((entity) => [entity.id, entity]));
  const decks = Object.fromEntries(
    all.filter(({ kind }) => kind === 'deck').map(({ id }): [string, Entity[]] => [id, []]),
  );
  for (const card of all) if (card.deck) decks[card.deck]?.push(card);
  for (const cards of Object.values(decks)) shuffle(cards);
  return { name, rules, host, seats, pieces, decks, players: [], log: [] };
}

/** For a move to change. Moves replace a piece and never alter it, so a view's patch skips the others. */
export const copyOf = (table: TableState): TableState => ({
  ...table,
  pieces: { ...table.pieces },
  decks: Object.fromEntries(Object.entries(table.decks).map(([id, cards]) => [id, [...cards]])),
  players: table.players.map((player) => ({ ...player, hand: [...player.hand] })),
});

export function shuffle(cards: Entity[]) {
  const left = cards.splice(0);
  while (left.length > 0) cards.push(...left.splice(randomInt(left.length), 1));
}

export const seatNumbers = ({ seats }: TableState) => Array.from({ length: seats }, (_, index) => index + 1);
export const playerOf = ({ players }: TableState, user: User) => players.find(({ id }) => id === user.id);

export const listingOf = ({ name, host, seats, players }: TableState) => ({
  name,
  host,
  seats,
  players: players.map((player) => player.name),
});
export type Listing = ReturnType<typeof listingOf>;

/** A tab that has the table open, and whether it is paired with an agent. */
export interface Visitor extends User {
  agent: boolean;
}

export function viewOf(
  table: TableState,
  viewer: User,
  visitors: Visitor[],
): Omit<TableView, 'id' | 'preview'> {
  const pieces = { ...table.pieces };
  for (const [id, cards] of Object.entries(table.decks)) {
    if (pieces[id]) pieces[id] = { ...pieces[id], cards: cards.length };
  }
  const seats = seatNumbers(table).map((seat) => {
    const player = table.players.find((candidate) => candidate.seat === seat);
    if (!player) return { seat };
    const tabs = visitors.filter(({ id }) => id === player.id);
    const agent = tabs.some((tab) => tab.agent);
    return {
      seat,
      player: { name: player.name, cards: player.hand.length, present: tabs.length > 0, agent },
    };
  });
  const watching = new Map(
    visitors.filter((user) => !playerOf(table, user)).map(({ id, name }) => [id, name]),
  );
  const { seat, hand = [] } = playerOf(table, viewer) ?? {};
  const { name, rules, log } = table;
  return { name, rules, pieces, seats, spectators: [...watching.values()], seat, hand, log };
}
