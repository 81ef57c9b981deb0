// The files that make up this command, for running it from somewhere else.
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { homeFolders } from '../bridge/home.ts';
import { packageFolder, version } from './package.ts';

export const scriptName = 'dist/node/cli.js';

export async function commandFiles(): Promise<[name: string, bytes: Buffer][]> {
  const chunks = (await readdir(join(packageFolder, 'dist/node/chunks'))).sort();
  const names = [
    'package.json',
    'LICENSE',
    'dist/THIRD-PARTY-NOTICES.txt',
    ...chunks.map((name) => `dist/node/chunks/${name}`),
    scriptName,
  ];
  return Promise.all(names.map(async (name) => [name, await readFile(join(packageFolder, name))]));
}

/** A copy in Tabwire's own folder. Unlike one in npx's cache it stays, and never changes. */
export async function pinnedCopy(): Promise<{ script: string; make(): Promise<void> }> {
  const files = await commandFiles();
  const hash = files.reduce((sum, [, bytes]) => sum.update(bytes), createHash('sha256')).digest('hex');
  const folder = join(homeFolders().data, `tabwire-${version}-${hash.slice(0, 8)}`);
  return {
    script: join(folder, scriptName),
    async make() {
      for (const [name, bytes] of files) {
        const path = join(folder, name);
        await mkdir(dirname(path), { recursive: true, mode: 0o700 });
        if (!existsSync(path)) await writeFileAtomic(path, bytes);
      }
    },
  };
}
