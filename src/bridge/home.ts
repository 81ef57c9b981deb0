// Tabwire's own files, which only their owner can read. Whatever is stored carries a `format`.
import { createHash, randomUUID } from 'node:crypto';
import { link, mkdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import envPaths from 'env-paths';
import * as z from 'zod/mini';
import { randomSecret } from '../protocol/bytes.ts';
import { messageOf } from '../protocol/failure.ts';
import { parse, secret } from '../protocol/messages.ts';

export function homeFolders(): { config: string; cache: string; data: string } {
  const home = process.env.TABWIRE_HOME;
  if (!home) return envPaths('tabwire', { suffix: '' });
  return { config: resolve(home), cache: resolve(home, 'cache'), data: resolve(home, 'data') };
}

export const privatePath = (name: string): string => join(homeFolders().config, name);

/** A file name for one site's key, manifest or the like, such as `key-notes.example-<hash>.json`. */
export function siteFileName(kind: string, site: URL): string {
  const host = site.hostname.replace(/[^\w.-]/g, '').slice(0, 64);
  return `${kind}-${host}-${createHash('sha256').update(site.href).digest('hex').slice(0, 32)}.json`;
}

/** A missing, unreadable or corrupt file counts as absent. */
export async function readPrivate<Value>(
  name: string,
  schema: z.ZodMiniType<Value>,
): Promise<Value | undefined> {
  return parse(schema, await readFile(privatePath(name), 'utf8').catch(() => ''));
}

export const writePrivate = (name: string, value: unknown): Promise<void> =>
  writeOwnerOnly(privatePath(name), value);

export const removePrivate = (name: string): Promise<void> => rm(privatePath(name), { force: true });

export async function writeOwnerOnly(path: string, value: unknown): Promise<void> {
  const { default: writeFileAtomic } = await import('write-file-atomic');
  await inFolderOf(path, () => writeFileAtomic(path, JSON.stringify(value), { mode: 0o600 }));
}

async function inFolderOf(path: string, write: () => Promise<void>): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await write();
  } catch (cause) {
    throw unusable(dirname(path), messageOf(cause));
  }
}

const unusable = (folder: string, why: string) =>
  new Error(
    `Tabwire cannot keep its files in ${folder} (${why}). Set TABWIRE_HOME to a folder of your own that it can write to.`,
  );

const storedSecret = z.object({ format: z.literal(1), secret });
const secretSlots = 8;

/**
 * The secret by which this user's bridges know each other. A spoilt file is passed over and never
 * replaced: two bridges that each replaced it would end up with different secrets.
 */
export async function hubSecret(): Promise<string> {
  for (let slot = 1; slot <= secretSlots; slot++) {
    const name = `hub-${slot}.json`;
    const path = privatePath(name);
    const { mode, uid } = await stat(path).catch(async () => {
      await createOnce(path, { format: 1, secret: randomSecret() });
      return stat(path);
    });
    // Windows has no owner or mode to check. There, the profile's folders are private already.
    const ownerOnly = !process.getuid || (uid === process.getuid() && (mode & 0o077) === 0);
    const stored = ownerOnly && (await readPrivate(name, storedSecret));
    if (stored) return stored.secret;
  }
  throw unusable(homeFolders().config, 'its hub files are corrupt, or open to other users');
}

/** A link appears whole or not at all, and the first one made stays. */
function createOnce(path: string, value: unknown): Promise<void> {
  const draft = `${path}.${randomUUID()}`;
  return inFolderOf(path, async () => {
    try {
      await writeFile(draft, JSON.stringify(value), { mode: 0o600, flag: 'wx' });
      await link(draft, path);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    } finally {
      await rm(draft, { force: true });
    }
  });
}
