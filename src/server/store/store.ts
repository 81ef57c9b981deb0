import { sql } from 'kysely';
import type { Config } from '../config.ts';
import { accountStore } from './accounts.ts';
import { approvalStore } from './approvals.ts';
import { openDatabase } from './database.ts';
import { keyStore } from './keys.ts';
import { sessionStore } from './sessions.ts';

export type Store = Awaited<ReturnType<typeof openStore>>;

/** `onRevoked` hears of each change made through this store that may have ended an account's sessions. */
export async function openStore(
  location: string | undefined,
  config: Config,
  onRevoked: (account: string) => Promise<void>,
) {
  const { db, flush } = await openDatabase(location);
  const revoked = async (account: string) => {
    await onRevoked(account);
    await flush();
  };
  const context = { db, flush, config, revoked };
  return {
    accounts: accountStore(context),
    keys: keyStore(context),
    sessions: sessionStore(context),
    approvals: approvalStore(context),
    reachable: () =>
      sql`select 1`.execute(db).then(
        () => true,
        () => false,
      ),
    close: () => db.destroy(),
  };
}
