import { createHash } from 'node:crypto';
import { randomId } from '../../protocol/bytes.ts';
import { drawKey } from '../../protocol/key-api.ts';
import { keyName } from '../../protocol/settings-api.ts';
import type { Config } from '../config.ts';
import { Refusal } from '../refusal.ts';
import type { ApiKey } from '../types.ts';
import { type StoreContext, withAccount } from './accounts.ts';

export interface KeyRequest {
  name: string;
  scopes: string[];
}

/** A key holds 256 random bits, so a slow hash would add nothing. */
const hashOf = (key: string) => createHash('sha256').update(key).digest('hex');

export const readScopes = (stored: string): string[] => JSON.parse(stored);

/** Keeps a name on one line and in reading order. PostgreSQL also refuses NUL. */
export const plainName = (name: string) => name.replace(/[\p{Cc}\p{Cs}\p{Bidi_Control}]/gu, ' ');

export function checkedKeyRequest(config: Config, request: KeyRequest): KeyRequest {
  const { data: name } = keyName.safeParse(plainName(request.name));
  if (!name) throw new Refusal('invalid-input', 'Give the key a name of 1 to 64 characters.');
  const unknown = request.scopes.find((scope) => !Object.hasOwn(config.scopes, scope));
  if (unknown !== undefined) throw new Refusal('invalid-input', `This app has no scope "${unknown}".`);
  return { name, scopes: [...new Set(request.scopes)] };
}

export function refuseIfFull({ quotas }: Config, held: number): void {
  if (held < quotas.keys) return;
  throw new Refusal('too-many-keys', `An account can have ${quotas.keys} keys. Revoke one first.`);
}

export function keyStore({ db, config, revoked }: StoreContext) {
  return {
    async create({ account, ...request }: KeyRequest & { account: string }) {
      const { name, scopes } = checkedKeyRequest(config, request);
      const [id, key] = [randomId(), drawKey(config.site)];
      await withAccount(db, account, async (transaction) => {
        const held = transaction.selectFrom('tabwire_keys').select('id').where('account', '=', account);
        refuseIfFull(config, (await held.execute()).length);
        await transaction
          .insertInto('tabwire_keys')
          .values({
            id,
            account,
            name,
            hash: hashOf(key),
            hint: key.slice(-4),
            scopes: JSON.stringify(scopes),
            createdAt: config.clock.date(),
          })
          .execute();
      });
      config.emit({ type: 'key-created', account, keyId: id });
      return { id, key };
    },

    async list({ account }: { account: string }): Promise<ApiKey[]> {
      const rows = await db
        .selectFrom('tabwire_keys')
        .select(['id', 'name', 'hint', 'scopes', 'createdAt', 'usedAt'])
        .where('account', '=', account)
        .orderBy('createdAt', 'desc')
        .execute();
      return rows.map((row) => ({ ...row, scopes: readScopes(row.scopes) }));
    },

    async find(key: string) {
      const row = await db
        .selectFrom('tabwire_keys as key')
        .innerJoin('tabwire_accounts as owner', 'owner.id', 'key.account')
        .select(['key.id', 'key.account', 'key.name', 'key.scopes', 'owner.access'])
        .where('key.hash', '=', hashOf(key))
        .executeTakeFirst();
      return row && { ...row, scopes: readScopes(row.scopes), access: row.access === 1 };
    },

    async revoke({ account, id }: { account: string; id: string }): Promise<boolean> {
      const { numDeletedRows } = await withAccount(db, account, (transaction) =>
        transaction
          .deleteFrom('tabwire_keys')
          .where('account', '=', account)
          .where('id', '=', id)
          .executeTakeFirstOrThrow(),
      );
      if (!numDeletedRows) return false;
      await revoked(account);
      config.emit({ type: 'key-revoked', account, keyId: id });
      return true;
    },
  };
}
