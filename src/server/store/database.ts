// Opens SQLite or PostgreSQL. Nothing outside this file knows which.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Kysely, PostgresDialect, SqliteDialect, type SqliteStatement, sql } from 'kysely';
import { messageOf } from '../../protocol/failure.ts';
import { limits } from '../../protocol/limits.ts';
import { importPostgres, importSqlite } from '../peer.ts';
import { migrate, type Tables } from './schema.ts';

export interface Database {
  db: Kysely<Tables>;
  /** Makes what has been written survive a power cut. Revocations need that; heartbeats do not. */
  flush(): Promise<unknown>;
}

interface Driver extends Database {
  /** Migrates, taking turns with other processes that start at the same time. */
  prepare(): Promise<void>;
}

/** SQLite waits for a lock by blocking the thread, so the servers of one process must not contend for it. */
let sqliteTurn = Promise.resolve();

async function sqlite(path: string): Promise<Driver> {
  const { default: Sqlite } = await importSqlite();
  const database = async () => {
    // Closing a file drops all of this process's locks on it, so one that SQLite may have open is left alone.
    if (path !== ':memory:' && !existsSync(path)) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, '', { flag: 'a', mode: 0o600 });
    }
    const file = new Sqlite(path, { timeout: limits.requestMs });
    file.exec('pragma journal_mode = wal; pragma synchronous = normal; pragma foreign_keys = on');
    // A statement holds native memory that the garbage collector does not see, so each is made once.
    const statements = new Map<string, SqliteStatement>();
    return {
      close: () => file.close(),
      prepare(query: string) {
        const statement = statements.get(query) ?? (file.prepare(query) as SqliteStatement);
        statements.set(query, statement);
        return statement;
      },
    };
  };
  const db = new Kysely<Tables>({ dialect: new SqliteDialect({ database }) });
  const migrateLocked = async () => {
    // Kysely neither locks an SQLite file nor wraps its migrations in a transaction.
    await sql`begin immediate`.execute(db);
    await migrate(db);
    await sql`commit`.execute(db);
  };
  return {
    db,
    flush: () => sql`pragma wal_checkpoint(passive)`.execute(db),
    prepare() {
      sqliteTurn = sqliteTurn.then(migrateLocked, migrateLocked);
      return sqliteTurn;
    },
  };
}

async function postgres(connectionString: string): Promise<Driver> {
  const { default: pg } = await importPostgres();
  const pool = new pg.Pool({
    connectionString,
    connectionTimeoutMillis: limits.requestMs,
    query_timeout: limits.requestMs,
  });
  // A broken connection fails its query and leaves the pool. Unheard, its event would end the process too.
  const ignore = () => {};
  pool.on('error', ignore).on('connect', (client) => client.on('error', ignore));
  const db = new Kysely<Tables>({ dialect: new PostgresDialect({ pool }) });
  return {
    db,
    flush: async () => {},
    async prepare() {
      // Unless told the schema, Kysely takes the migration table of any other schema for ours.
      const { rows } = await sql<{ schema: string }>`select current_schema() as schema`.execute(db);
      await migrate(db, rows[0]?.schema);
    },
  };
}

function driverFor(location: string): Promise<Driver> {
  if (/^postgres(ql)?:/.test(location)) return postgres(location);
  if (location.startsWith('file://')) return sqlite(fileURLToPath(location));
  if (!location || /^\w{2,}:/.test(location)) {
    throw new TypeError('Tabwire cannot use the option "database": give a postgres:// URL or a file path.');
  }
  return sqlite(location);
}

export async function openDatabase(location = 'tabwire.db'): Promise<Database> {
  const driver = await driverFor(location);
  try {
    await driver.prepare();
    return driver;
  } catch (cause) {
    await driver.db.destroy().catch(() => {});
    const reason = messageOf(cause).replace(
      /^corrupted migrations: previously executed.*/,
      'a newer version of Tabwire has changed its tables, so update this one',
    );
    throw new Error(`Tabwire cannot open its database: ${reason}.`, { cause });
  }
}
