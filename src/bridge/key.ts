// Where a site's API key comes from: TABWIRE_KEY, or the file that `tabwire login` wrote.
import { existsSync } from 'node:fs';
import * as z from 'zod/mini';
import { Failure } from '../protocol/failure.ts';
import { keyPattern, keyPrefix } from '../protocol/key-api.ts';
import { privatePath, readPrivate, removePrivate, siteFileName, writePrivate } from './home.ts';
import { unquote } from './site.ts';

const keyFile = z.object({ format: z.literal(1), key: z.string().check(z.regex(keyPattern)) });
const fileName = (site: URL) => siteFileName('key', site);

export const savedKey = async (site: URL) => (await readPrivate(fileName(site), keyFile))?.key;
export const saveKey = (site: URL, key: string) => writePrivate(fileName(site), { format: 1, key });
export const removeKey = (site: URL) => removePrivate(fileName(site));

/** TABWIRE_KEY comes first, if it holds a key of this site. `source` is for messages. */
export async function findKey(site: URL): Promise<{ key: string; source: string }> {
  const given = unquote(process.env.TABWIRE_KEY ?? '');
  const wellFormed = keyPattern.test(given);
  if (wellFormed && given.startsWith(keyPrefix(site))) return { key: given, source: 'TABWIRE_KEY' };

  const path = privatePath(fileName(site));
  const saved = await savedKey(site);
  if (saved) return { key: saved, source: path };
  if (wellFormed)
    throw new Failure('key-invalid', `TABWIRE_KEY is not a key of ${site.host}, so it was not sent.`);
  if (given)
    throw new Failure('key-invalid', 'TABWIRE_KEY is not a whole key: "tw_" and 72 more characters.');
  const spoilt = existsSync(path) ? ` The key in ${path} cannot be read.` : '';
  throw new Failure('key-missing', `The site is ${site.href}.${spoilt}`);
}

export const hasKey = (site: URL): Promise<boolean> => findKey(site).then(Boolean, () => false);
