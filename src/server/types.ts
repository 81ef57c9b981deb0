// The public face of the server library.
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import type { defaultQuotas } from '../protocol/limits.ts';
import type { ToolSpec } from '../protocol/tools.ts';

export interface Account {
  id: string;
  name: string;
}

export type Quotas = typeof defaultQuotas;

export interface TabwireServerOptions {
  /** The app's public address. */
  site: string | URL;
  /** Who is signed in, by the cookie in the request's headers. Throw when that cannot be told: null ends pairings. */
  authenticate(request: Request): Account | null | undefined | Promise<Account | null | undefined>;
  /** Each scope that a key can hold, with the wording that people see. */
  scopes?: Record<string, string>;
  /** The app's name. By default, the site's host. */
  name?: string;
  /** `defineTool` specs for the manifest, so that agents see them before a tab is paired. */
  tools?: readonly ToolSpec[];
  /** The page on which to pair, for the manifest. */
  connect?: string;
  /** The `ports` given to `createTabwire`, for the manifest. */
  ports?: number[];
  /** Where the routes are mounted. By default `tabwire`, under the site's path. */
  path?: string;
  /** Origins besides the site's that serve the app. */
  origins?: string[];
  /** The app's sign-in page. `{return}` in it stands for the path to come back to. */
  signIn?: string;
  /** A `postgres://` URL, or the path of an SQLite file. By default `tabwire.db`. */
  database?: string;
  /** A `redis://` or `rediss://` URL, through which several relay nodes cooperate. */
  redis?: string;
  /** False for no relay, or the URL of one that runs elsewhere on the same database. */
  relay?: boolean | string | URL;
  /** False for no URL imports. `alsoAllow` lists private ranges, such as `10.1.0.0/16`, to fetch from too. */
  imports?: boolean | { alsoAllow: string[] };
  quotas?: Partial<Quotas>;
  /** By default, `error` events go to the console and the rest nowhere. */
  onEvent?(event: ServerEvent): void;
}

/** No event has room for a key, a pass, a code, an imported URL or any part of a call. */
export type ServerEvent =
  | { type: 'access-changed'; account: string; access: boolean }
  | { type: 'key-created' | 'key-revoked'; account: string; keyId: string }
  | { type: 'session-started' | 'session-ended'; account: string; session: string }
  | { type: 'relay-joined' | 'relay-left'; account: string; party: 'tab' | 'bridge' }
  | { type: 'imported'; account: string; bytes: number }
  | { type: 'rate-limited'; account: string; quota: keyof Quotas }
  | { type: 'refused'; code: string }
  | { type: 'redis-connected' }
  | { type: 'error'; during: 'request' | 'review' | 'redis'; message: string };

/** This process's relay. `frames` and `bytes` count from its start. */
export interface RelayMetrics {
  tabs: number;
  bridges: number;
  frames: number;
  bytes: number;
  /** Other nodes that this one hears. */
  peers: number;
}

export interface ApiKey {
  id: string;
  name: string;
  /** The key's last four characters. */
  hint: string;
  scopes: string[];
  createdAt: number;
  usedAt: number | null;
}

export interface TabwireServer {
  /** Answers the routes and the manifest, and anything else with 404. */
  fetch(request: Request): Promise<Response>;
  /** `fetch` for Node's `http` and Express. Requests for other paths go to `next`, if there is one. */
  handle(request: IncomingMessage, response: ServerResponse, next?: () => void): void;
  /** Takes a WebSocket upgrade for the relay. Returns false, and leaves the socket alone, for another path. */
  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): boolean;
  /** Access starts off. Turning it off ends the account's sessions, and keeps its keys. */
  setAgentAccess(account: string, access: boolean): Promise<void>;
  /** Erases all that is stored about an account. */
  deleteAccount(account: string): Promise<void>;
  keys: {
    /** Only a hash of `key` is stored, so it cannot be shown again. */
    create(key: { account: string; name: string; scopes: string[] }): Promise<{ id: string; key: string }>;
    list(owner: { account: string }): Promise<ApiKey[]>;
    /** Also ends the key's sessions. Resolves with false if the account has no such key. */
    revoke(key: { account: string; id: string }): Promise<boolean>;
  };
  metrics(): RelayMetrics;
  /** `redis` is absent when none is configured. */
  health(): Promise<{ database: boolean; redis?: boolean }>;
  /** Closes the relay's sockets and the database. Sessions stay, for the next start. */
  close(): Promise<void>;
}
