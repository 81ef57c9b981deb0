// The tables, and the migrations that make them. Their prefix lets them share the app's own database.
import { type Kysely, type Migration, Migrator } from 'kysely';

type Flag = 0 | 1;

export interface Tables {
  tabwire_accounts: { id: string; access: Flag };
  tabwire_keys: {
    id: string;
    account: string;
    name: string;
    hash: string;
    hint: string;
    /** A JSON array. */
    scopes: string;
    createdAt: number;
    usedAt: number | null;
  };
  tabwire_sessions: {
    id: string;
    account: string;
    keyId: string;
    agent: string;
    pass: string;
    relay: Flag;
    /** How many times its bridge has reached the relay. It orders sockets without comparing clocks. */
    dials: number;
    startedAt: number;
    seenAt: number;
    tabs: number;
    calls: number;
  };
  /** Logins that a person has approved and no terminal has collected yet. */
  tabwire_approvals: { code: string; account: string; approval: string; expiresAt: number };
  tabwire_usage: { account: string; quota: string; minute: number; used: number };
}

/** Holds any safe integer, and both drivers read it as a number. */
const number = 'double precision';

/** Applied in the order of their names. One that has been released is never edited. */
const migrations: Record<string, Migration> = {
  '001-accounts': {
    async up({ schema }) {
      const owned = (name: string) =>
        schema
          .createTable(name)
          .addColumn('account', 'text', (column) =>
            column.notNull().references('tabwire_accounts.id').onDelete('cascade'),
          );
      const index = (table: string, column: string) =>
        schema.createIndex(`${table}_${column}`).on(table).column(column);
      const steps = [
        schema
          .createTable('tabwire_accounts')
          .addColumn('id', 'text', (column) => column.primaryKey())
          .addColumn('access', 'integer', (column) => column.notNull()),
        owned('tabwire_keys')
          .addColumn('id', 'text', (column) => column.primaryKey())
          .addColumn('name', 'text', (column) => column.notNull())
          .addColumn('hash', 'text', (column) => column.notNull().unique())
          .addColumn('hint', 'text', (column) => column.notNull())
          .addColumn('scopes', 'text', (column) => column.notNull())
          .addColumn('createdAt', number, (column) => column.notNull())
          .addColumn('usedAt', number),
        owned('tabwire_sessions')
          .addColumn('id', 'text', (column) => column.primaryKey())
          .addColumn('keyId', 'text', (column) =>
            column.notNull().references('tabwire_keys.id').onDelete('cascade'),
          )
          .addColumn('agent', 'text', (column) => column.notNull())
          .addColumn('pass', 'text', (column) => column.notNull())
          .addColumn('relay', 'integer', (column) => column.notNull())
          .addColumn('dials', 'integer', (column) => column.notNull())
          .addColumn('startedAt', number, (column) => column.notNull())
          .addColumn('seenAt', number, (column) => column.notNull())
          .addColumn('tabs', number, (column) => column.notNull())
          .addColumn('calls', number, (column) => column.notNull()),
        schema
          .createTable('tabwire_approvals')
          .addColumn('code', 'text', (column) => column.primaryKey())
          .addColumn('account', 'text', (column) => column.notNull())
          .addColumn('approval', 'text', (column) => column.notNull())
          .addColumn('expiresAt', number, (column) => column.notNull()),
        schema
          .createTable('tabwire_usage')
          .addColumn('account', 'text')
          .addColumn('quota', 'text')
          .addColumn('minute', 'integer', (column) => column.notNull())
          .addColumn('used', 'integer', (column) => column.notNull())
          .addPrimaryKeyConstraint('tabwire_usage_key', ['account', 'quota']),
        index('tabwire_keys', 'account'),
        index('tabwire_sessions', 'account'),
        index('tabwire_sessions', 'keyId'),
        index('tabwire_sessions', 'seenAt'),
      ];
      for (const step of steps) await step.execute();
    },
  },
};

export async function migrate(db: Kysely<Tables>, schema?: string): Promise<void> {
  const { error } = await new Migrator({
    db,
    provider: { getMigrations: async () => migrations },
    migrationTableSchema: schema,
    migrationTableName: 'tabwire_migrations',
    migrationLockTableName: 'tabwire_migrations_lock',
  }).migrateToLatest();
  if (error) throw error;
}
