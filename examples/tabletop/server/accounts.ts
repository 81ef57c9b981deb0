// Sign-up, sign-in and the cookie that says who is asking.
import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { APIError, type BetterAuthOptions, betterAuth } from 'better-auth';
import { getMigrations } from 'better-auth/db/migration';
import { name } from '../shared/game.ts';
import { limits } from '../shared/limits.ts';
import type { User } from '../shared/views.ts';
import type { Database } from './database.ts';

/** The server sets this header from the socket, so that a browser cannot choose its own rate limit. */
const addressHeader = 'x-tabletop-address';

export interface Session {
  id: string;
  expiresAt: number;
  user: User;
}

interface Options {
  site: string;
  db: Database;
  secretFile: string;
  onSignOut(session: string): void;
}

export async function createAccounts({ site, db, secretFile, onSignOut }: Options) {
  if (!existsSync(secretFile)) writeFileSync(secretFile, randomBytes(32).toString('hex'), { mode: 0o600 });
  const perMinute = { window: 60, max: 30 };
  const options = {
    baseURL: site,
    secret: readFileSync(secretFile, 'utf8'),
    database: { db, type: 'sqlite' },
    emailAndPassword: { enabled: true },
    disabledPaths: ['/update-user'],
    telemetry: { enabled: false },
    rateLimit: { enabled: true, customRules: { '/sign-in/*': perMinute, '/sign-up/*': perMinute } },
    advanced: { cookiePrefix: 'tabletop', ipAddress: { ipAddressHeaders: [addressHeader] } },
    databaseHooks: {
      user: { create: { before: async (user) => ({ data: { ...user, name: checkedName(user.name) } }) } },
      session: { delete: { after: async (session) => onSignOut(session.id) } },
    },
  } satisfies BetterAuthOptions;
  await (await getMigrations(options)).runMigrations();
  const auth = betterAuth(options);

  async function sessionOf(headers: Headers): Promise<Session | undefined> {
    const found = await auth.api.getSession({ headers, query: { disableRefresh: true } });
    if (!found) return undefined;
    const { session, user } = found;
    return { id: session.id, expiresAt: session.expiresAt.getTime(), user: { id: user.id, name: user.name } };
  }

  function handle(request: Request, address = '') {
    request.headers.set(addressHeader, address);
    return auth.handler(request);
  }

  return { handle, sessionOf };
}

function checkedName(typed: string) {
  const { data } = name.safeParse(typed);
  if (data) return data;
  throw new APIError('BAD_REQUEST', { message: `Give a name of 1 to ${limits.name} characters.` });
}

export type Accounts = Awaited<ReturnType<typeof createAccounts>>;
