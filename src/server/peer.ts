// The drivers that an app installs only if it needs them. An app's bundler fails on a missing package
// unless its import stands in a `try` of its own.
import type Sqlite from 'libsql';

function missing(name: string, purpose: string, cause: unknown): Error {
  return new Error(`Tabwire needs the package "${name}" for ${purpose}. Run: npm install ${name}`, { cause });
}

export async function importSqlite(): Promise<{ default: typeof Sqlite }> {
  try {
    return await import('libsql');
  } catch (cause) {
    throw missing('libsql', 'its SQLite database', cause);
  }
}

export async function importPostgres() {
  try {
    return await import('pg');
  } catch (cause) {
    throw missing('pg', 'PostgreSQL', cause);
  }
}

export async function importRedis() {
  try {
    return await import('ioredis');
  } catch (cause) {
    throw missing('ioredis', 'several relay nodes', cause);
  }
}
