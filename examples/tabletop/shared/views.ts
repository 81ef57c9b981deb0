// What the server shows each browser. Views are JSON without nulls, so that merge patches can carry them.
import type { Entity, Game } from './game.ts';
import type { RefusalCode } from './refusal.ts';

export interface User {
  id: string;
  name: string;
}

/** Enough of a game for its tile in the lobby. */
export interface Summary extends Pick<Game, 'name' | 'about' | 'seats'> {
  entities: number;
  cover: Entity[];
}

export interface LobbyView {
  projects: (Summary & { id: string; updatedAt: number; published: boolean })[];
  games: (Summary & { id: string; author: string })[];
  tables: {
    id: string;
    name: string;
    host: string;
    yours: boolean;
    preview: boolean;
    seats: number;
    players: string[];
  }[];
}

export interface Version {
  id: string;
  name: string;
  entities: number;
  savedAt: number;
}

export interface EditorView {
  id: string;
  game: Game;
  /** Whether this tab is the one that may change the project. */
  lease: boolean;
  published: boolean;
  images: { id: string; name: string }[];
  /** Newest first. */
  versions: Version[];
}

export interface Piece extends Entity {
  /** Deck: how many cards it holds. */
  cards?: number;
  /** Die: the face that is up, and how often it has been rolled. */
  value?: number;
  rolls?: number;
}

interface SeatView {
  seat: number;
  player?: { name: string; cards: number; present: boolean; agent: boolean };
}

export interface LogLine {
  id: number;
  seat: number;
  player: string;
  text: string;
}

export interface TableView {
  id: string;
  name: string;
  rules: string;
  preview: boolean;
  pieces: Record<string, Piece>;
  seats: SeatView[];
  spectators: string[];
  /** The viewer's own seat. Spectators have none. */
  seat?: number;
  hand: Entity[];
  log: LogLine[];
}

export type ServerMessage =
  | { type: 'patch'; patch: unknown }
  | { type: 'result'; id: number; result?: unknown }
  | { type: 'failure'; id: number; code?: RefusalCode; message: string };

/** WebSocket close codes after which a browser does not reconnect. The close reason is for the person. */
export const closeCodes = { signedOut: 4001, gone: 4004 } as const;
