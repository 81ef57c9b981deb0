// A session's row exists only while its key works and its account has access on.
import { randomId, randomSecret } from '../../protocol/bytes.ts';
import { limits } from '../../protocol/limits.ts';
import { Refusal } from '../refusal.ts';
import { type StoreContext, withAccount } from './accounts.ts';
import { plainName, readScopes } from './keys.ts';

export interface Owner {
  account: string;
  keyId: string;
}

export function sessionStore({ db, config, revoked }: StoreContext) {
  const { clock, quotas, emit } = config;
  const oldestKept = () => clock.date() - limits.sessionMs;
  const isAway = ({ seenAt }: { seenAt: number }) => clock.date() - seenAt > limits.sessionAwayMs;

  const update = (id: string, { keyId }: Owner) =>
    db
      .updateTable('tabwire_sessions')
      .where('id', '=', id)
      .where('keyId', '=', keyId)
      .where('seenAt', '>', oldestKept());

  return {
    async start({ account, keyId }: Owner, { agent, relay }: { agent: string; relay: boolean }) {
      const [id, pass, now] = [randomId(), randomSecret(), clock.date()];
      // There may be no process that lives long enough for a timer, so each start clears up.
      await db.deleteFrom('tabwire_sessions').where('seenAt', '<=', oldestKept()).execute();
      await withAccount(db, account, async (transaction, access) => {
        const { numUpdatedRows } = await transaction
          .updateTable('tabwire_keys')
          .set({ usedAt: now })
          .where('id', '=', keyId)
          .executeTakeFirstOrThrow();
        if (!numUpdatedRows) throw new Refusal('key-invalid');
        if (!access) throw new Refusal('access-off');

        const held = await transaction
          .selectFrom('tabwire_sessions')
          .select(['id', 'seenAt'])
          .where('account', '=', account)
          .orderBy('seenAt', 'desc')
          .execute();
        for (const surplus of held.slice(quotas.sessions - 1)) {
          if (!isAway(surplus)) {
            emit({ type: 'rate-limited', account, quota: 'sessions' });
            const detail = `It has ${held.length} live sessions. The person can end some in the app's settings.`;
            throw new Refusal('rate-limited', detail);
          }
          await transaction.deleteFrom('tabwire_sessions').where('id', '=', surplus.id).execute();
        }

        const fresh = { dials: 0, startedAt: now, seenAt: now, tabs: 0, calls: 0 };
        await transaction
          .insertInto('tabwire_sessions')
          .values({ id, account, keyId, pass, agent: plainName(agent), relay: relay ? 1 : 0, ...fresh })
          .execute();
      });
      emit({ type: 'session-started', account, session: id });
      return { id, pass };
    },

    async heartbeat(id: string, owner: Owner, { tabs, calls }: { tabs: number; calls: number }) {
      const { numUpdatedRows } = await update(id, owner)
        .set({ tabs, calls, seenAt: clock.date() })
        .executeTakeFirstOrThrow();
      if (!numUpdatedRows) throw new Refusal('session-ended');
    },

    /** Numbers a new socket from the session's bridge to the relay. */
    async dial(id: string, owner: Owner): Promise<number> {
      const row = await update(id, owner)
        .where('relay', '=', 1)
        .set((session) => ({ dials: session('dials', '+', 1) }))
        .returning('dials')
        .executeTakeFirst();
      if (!row) throw new Refusal('session-ended');
      return row.dials;
    },

    /** A key can end only the sessions that it started. The person can end any of theirs. */
    async end(id: string, { account, keyId }: { account: string; keyId?: string }): Promise<void> {
      const owned = db.deleteFrom('tabwire_sessions').where('id', '=', id).where('account', '=', account);
      const { numDeletedRows } = await (keyId
        ? owned.where('keyId', '=', keyId)
        : owned
      ).executeTakeFirstOrThrow();
      if (!numDeletedRows) throw new Refusal('not-found', 'That session has ended already.');
      await revoked(account);
      emit({ type: 'session-ended', account, session: id });
    },

    /** Newest first. */
    async list(account: string) {
      const rows = await db
        .selectFrom('tabwire_sessions as session')
        .innerJoin('tabwire_keys as key', 'key.id', 'session.keyId')
        .selectAll('session')
        .select(['key.name', 'key.scopes'])
        .where('session.account', '=', account)
        .where('seenAt', '>', oldestKept())
        .orderBy('startedAt', 'desc')
        .execute();
      return rows.map(({ keyId, name, scopes, ...row }) => ({
        ...row,
        relay: row.relay === 1,
        away: isAway(row),
        key: { id: keyId, name, scopes: readScopes(scopes) },
      }));
    },

    /** Those of the sessions that have not ended. */
    async live(ids: string[]): Promise<string[]> {
      const rows = await db
        .selectFrom('tabwire_sessions')
        .select(['id', 'seenAt'])
        .where('id', 'in', ids)
        .execute();
      return rows.filter(({ seenAt }) => seenAt > oldestKept()).map(({ id }) => id);
    },
  };
}
