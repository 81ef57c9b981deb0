// Each account's access switch, and what it has used of its rate limits.
import type { Kysely } from 'kysely';
import type { Config } from '../config.ts';
import { Refusal } from '../refusal.ts';
import type { Quotas } from '../types.ts';
import type { Database } from './database.ts';
import type { Tables } from './schema.ts';

export interface StoreContext extends Database {
  config: Config;
  /** Called after a change that may have ended sessions of the account. */
  revoked(account: string): Promise<void>;
}

/** Runs `work` while no other process can change the account, so that its quotas and switch hold exactly. */
export function withAccount<Result>(
  db: Kysely<Tables>,
  account: string,
  work: (transaction: Kysely<Tables>, access: boolean) => Promise<Result>,
): Promise<Result> {
  return db.transaction().execute(async (transaction) => {
    const { access } = await transaction
      .insertInto('tabwire_accounts')
      .values({ id: account, access: 0 })
      .onConflict((conflict) => conflict.column('id').doUpdateSet({ id: account }))
      .returning('access')
      .executeTakeFirstOrThrow();
    return work(transaction, access === 1);
  });
}

export function accountStore({ db, config, revoked }: StoreContext) {
  /** Those of the accounts that have access on. */
  async function withAccess(accounts: string[]): Promise<string[]> {
    const rows = await db
      .selectFrom('tabwire_accounts')
      .select('id')
      .where('id', 'in', accounts)
      .where('access', '=', 1)
      .execute();
    return rows.map(({ id }) => id);
  }

  return {
    withAccess,

    hasAccess: async (account: string) => (await withAccess([account])).length > 0,

    async setAccess(account: string, access: boolean): Promise<void> {
      await withAccount(db, account, async (transaction) => {
        await transaction
          .updateTable('tabwire_accounts')
          .set({ access: access ? 1 : 0 })
          .where('id', '=', account)
          .execute();
        if (!access)
          await transaction.deleteFrom('tabwire_sessions').where('account', '=', account).execute();
      });
      if (!access) await revoked(account);
      config.emit({ type: 'access-changed', account, access });
    },

    async delete(account: string): Promise<void> {
      await db.deleteFrom('tabwire_approvals').where('account', '=', account).execute();
      await db.deleteFrom('tabwire_accounts').where('id', '=', account).execute();
      await db.deleteFrom('tabwire_usage').where('account', '=', account).execute();
      await revoked(account);
    },

    /** Counts one use in this calendar minute, for all processes together. Refuses past the limit. */
    async spend(account: string, quota: keyof Quotas & `${string}PerMinute`): Promise<void> {
      const minute = Math.floor(config.clock.date() / 60_000);
      const { used } = await db
        .insertInto('tabwire_usage')
        .values({ account, quota, minute, used: 1 })
        .onConflict((conflict) =>
          conflict.columns(['account', 'quota']).doUpdateSet((row) => ({
            minute,
            used: row
              .case()
              .when('tabwire_usage.minute', '=', minute)
              .then(row('tabwire_usage.used', '+', 1))
              .else(1)
              .end(),
          })),
        )
        .returning('used')
        .executeTakeFirstOrThrow();
      if (used <= config.quotas[quota]) return;
      config.emit({ type: 'rate-limited', account, quota });
      const what = quota.replace('PerMinute', '');
      throw new Refusal('rate-limited', `The limit is ${config.quotas[quota]} ${what} a minute.`);
    },
  };
}
