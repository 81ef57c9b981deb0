// Carries a person's approval from the login page to the terminal, which may reach another process.
import { limits } from '../../protocol/limits.ts';
import type { Account } from '../types.ts';
import type { StoreContext } from './accounts.ts';
import type { KeyRequest } from './keys.ts';

export interface Approval extends KeyRequest {
  account: Account;
  turnAccessOn: boolean;
}

export function approvalStore({ db, config: { clock } }: StoreContext) {
  return {
    /** The first approval of a code stands, as after a double click. Resolves with the account that gave it. */
    async put(code: string, approval: Approval): Promise<string> {
      await db.deleteFrom('tabwire_approvals').where('expiresAt', '<', clock.date()).execute();
      const { account } = await db
        .insertInto('tabwire_approvals')
        .values({
          code,
          account: approval.account.id,
          approval: JSON.stringify(approval),
          // The page takes it back sooner. This is for a process that dies first.
          expiresAt: clock.date() + 2 * limits.approvalMs,
        })
        .onConflict((conflict) => conflict.column('code').doUpdateSet({ code }))
        .returning('account')
        .executeTakeFirstOrThrow();
      return account;
    },

    async has(code: string): Promise<boolean> {
      const rows = await db.selectFrom('tabwire_approvals').select('code').where('code', '=', code).execute();
      return rows.length > 0;
    },

    /** Only one caller ever gets it. */
    async take(code: string): Promise<Approval | undefined> {
      const row = await db
        .deleteFrom('tabwire_approvals')
        .where('code', '=', code)
        .returningAll()
        .executeTakeFirst();
      return row && row.expiresAt >= clock.date() ? JSON.parse(row.approval) : undefined;
    },
  };
}
