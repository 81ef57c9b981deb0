import { execFileSync } from 'node:child_process';
import { randomBytes, randomUUID } from 'node:crypto';
import {
  appendFileSync,
  readdirSync,
  readFileSync,
  renameSync,
  symlinkSync,
  truncateSync,
  utimesSync,
} from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Folders } from '../../src/bridge/folders.ts';
import { limits } from '../../src/protocol/limits.ts';
import { scratch, setEnv } from '../support/scratch.ts';

const failure = (code: string, detail = /./) => ({ code, detail: expect.stringMatching(detail) });
const posix = test.skipIf(process.platform === 'win32');

function disk(files = {}) {
  const root = scratch({ 'art/sub/a b.png': 'inside', 'art-private/secret': 'outside', ...files });
  const art = join(root, 'art');
  symlinkSync(join(root, 'art-private'), join(art, 'out'), 'junction');
  symlinkSync(join(art, 'sub'), join(art, 'in'), 'junction');
  return { root, art, folders: new Folders([art]) };
}

async function drain({ chunks }): Promise<Uint8Array[]> {
  const all = [];
  for await (const chunk of chunks) all.push(chunk);
  return all;
}
const read = async (folders: Folders, path: string) =>
  String(Buffer.concat(await drain(await folders.openImport(path))));

describe('imports', () => {
  test('a file comes in chunks, with its name, type and size', async () => {
    const bytes = randomBytes(limits.chunkBytes * 2 + 1);
    const { folders } = disk({ 'art/Big.PNG': bytes, 'art/empty': '' });
    const file = await folders.openImport('Big.PNG');
    expect(file).toMatchObject({ name: 'Big.PNG', type: 'image/png', size: bytes.length });
    const chunks = await drain(file);
    expect(chunks.map(({ length }) => length)).toEqual([limits.chunkBytes, limits.chunkBytes, 1]);
    expect(Buffer.concat(chunks).equals(bytes)).toBe(true);
    expect(await read(folders, 'empty')).toBe('');
  });

  test('paths work as people write them', async () => {
    const names = ['cafe\u0301.png', '100% #1.png', 'Shot at 9.41\u202fAM.png'];
    const { root, art, folders } = disk(Object.fromEntries(names.map((name) => [`art/${name}`, 'inside'])));
    setEnv({ HOME: root, USERPROFILE: root });
    const file = join(art, 'sub', 'a b.png');
    const absolute = [file, ` "${file}"\n`, pathToFileURL(file).href, '~/art/sub/a b.png'];
    const relative = ['./sub/a b.png', 'sub\\a b.png', 'sub/a\\ b.png', 'in/a b.png', '../art/sub/a b.png'];
    for (const path of [...absolute, ...relative, 'caf\u00e9.png', '100% #1.png', 'Shot at 9.41 AM.png']) {
      expect(await read(folders, path), path).toBe('inside');
    }
    expect(await read(new Folders(['~/art/in']), file)).toBe('inside');
  });

  test('what lies outside is refused alike, whether it exists or not', async () => {
    const { root, folders } = disk();
    setEnv({ HOME: root, USERPROFILE: root });
    const outside = join(root, 'art-private');
    for (const way of ['../art-private', outside, '~/art-private', pathToFileURL(outside).href, 'out']) {
      for (const name of ['secret', 'absent/too']) {
        await expect(read(folders, `${way}/${name}`), `${way}/${name}`).rejects.toMatchObject(
          failure('file-not-allowed', /Allowed folders: .*art/),
        );
      }
    }
  });

  test('by default nothing is allowed', async () => {
    const { art } = disk();
    const refusal = failure('file-not-allowed', /none/);
    await expect(read(new Folders([]), join(art, 'sub', 'a b.png'))).rejects.toMatchObject(refusal);
    await expect(new Folders([]).createExport('a')).rejects.toMatchObject(refusal);
  });

  test("Tabwire's own keys stay out of reach within an allowed folder", async () => {
    const { art, folders } = disk({ 'art/home/key.json': 'key' });
    setEnv({ TABWIRE_HOME: join(art, 'home') });
    await expect(read(folders, 'home/key.json')).rejects.toMatchObject(failure('file-not-allowed'));
  });

  posix('anything but an ordinary file within the limit is refused by name', async () => {
    const { art, folders } = disk({ 'art/huge': '' });
    truncateSync(join(art, 'huge'), limits.fileBytes + 1);
    execFileSync('mkfifo', [join(art, 'pipe')]);
    await expect(read(folders, 'huge')).rejects.toMatchObject(failure('too-large'));
    await expect(read(folders, 'gone')).rejects.toMatchObject(failure('file-failed', /no file at .*gone/));
    await expect(read(folders, 'a/'.repeat(limits.pathLength))).rejects.toMatchObject(
      failure('file-failed', /too long/),
    );
    for (const path of ['sub', 'pipe']) {
      await expect(read(folders, path)).rejects.toMatchObject(failure('file-failed', /not a regular file/));
    }
  });

  test('a file that changes, or is swapped for a link, is not delivered', async () => {
    const { root, art, folders } = disk({
      'art/log': Buffer.alloc(limits.chunkBytes + 1),
      'art/sub/secret': 'inside.',
    });
    const growing = (await folders.openImport('log')).chunks[Symbol.asyncIterator]();
    await growing.next();
    appendFileSync(join(art, 'log'), 'more');
    await expect(growing.next()).rejects.toMatchObject(failure('file-failed', /changed/));

    const checked = await folders.openImport('sub/secret');
    renameSync(join(art, 'sub'), join(root, 'moved'));
    renameSync(join(art, 'out'), join(art, 'sub'));
    await expect(drain(checked)).rejects.toMatchObject(failure('file-failed', /changed/));
  });

  test.runIf(process.platform === 'linux')('no handle outlives an import that is dropped', async () => {
    const { folders } = disk({ 'art/big': Buffer.alloc(limits.chunkBytes * 2) });
    const before = readdirSync('/proc/self/fd').length;
    await folders.openImport('big');
    for await (const _ of (await folders.openImport('big')).chunks) break;
    expect(readdirSync('/proc/self/fd')).toHaveLength(before);
  });

  test('no spelling of a path reads outside, or fails without a reason', async () => {
    const { root, folders } = disk({ 'art/secret': 'inside' });
    const step = fc.constantFrom('..', '.', 'in', 'out', 'sub', 'art', 'art-private', '%2e%2e', '\0');
    const start = fc.constantFrom('', `${root}/`, `${root}/art/`, `${pathToFileURL(root)}/art/`);
    const outcomes = new Set();
    await fc.assert(
      fc.asyncProperty(
        start,
        fc.array(step, { maxLength: 3 }),
        fc.constantFrom('/', '\\'),
        async (from, steps, slash) => {
          outcomes.add(
            await read(folders, from + [...steps, 'secret'].join(slash)).catch(({ code }) => code),
          );
        },
      ),
      { seed: 6, numRuns: 500 },
    );
    expect(outcomes).toEqual(new Set(['inside', 'file-not-allowed', 'file-failed']));
  });
});

describe('exports', () => {
  async function save(folders: Folders, name: string, ...chunks: string[]) {
    const file = await folders.createExport(name);
    for (const chunk of chunks) void file.write(Buffer.from(chunk));
    return file.finish();
  }

  test('go to the first folder under a bare name, in order, and overwrite nothing', async () => {
    const [first, second] = [scratch({ 'a.txt': 'old' }), scratch()];
    symlinkSync(join(second, 'target'), join(first, 'a (2).txt'));
    const folders = new Folders([first, second]);
    const paths = await Promise.all(['../a.txt', '.a.txt'].map((name) => save(folders, name, 'one ', name)));
    expect(paths.map((path) => readFileSync(path, 'utf8'))).toEqual(['one ../a.txt', 'one .a.txt']);
    expect(readdirSync(first).sort()).toEqual(['a (2).txt', 'a (3).txt', 'a (4).txt', 'a.txt']);
    expect(readFileSync(join(first, 'a.txt'), 'utf8')).toBe('old');
    expect(readdirSync(second)).toEqual([]);
  });

  test('leave nothing when aborted, unless they had finished', async () => {
    const folder = scratch();
    const [dropped, kept] = await Promise.all(
      ['a', 'b'].map((name) => new Folders([folder]).createExport(name)),
    );
    void dropped.write(new Uint8Array(9));
    await dropped.abort();
    await expect(dropped.finish()).rejects.toMatchObject(failure('file-failed'));
    await kept.finish();
    await kept.abort();
    expect(readdirSync(folder)).toEqual(['b']);
  });

  test('are refused past the size limit, and when the folder has gone', async () => {
    const folder = scratch();
    const file = await new Folders([folder]).createExport('a');
    await expect(file.write(new Uint8Array(limits.fileBytes + 1))).rejects.toMatchObject(
      failure('too-large'),
    );
    expect(readdirSync(folder)).toEqual([]);
    await expect(save(new Folders([join(folder, 'gone')]), 'a')).rejects.toMatchObject(
      failure('file-failed', /gone/),
    );
  });

  posix.each([
    ['the disk takes no more', 'ulimit -f 8', /^file-failed EFBIG/],
    ['the process exits', 'true', /^$/],
  ])('leave nothing when %s', async (_, limit, printed) => {
    const [folder, outfile] = [scratch(), join(scratch(), 'export.mjs')];
    const contents = `import { Folders } from './src/bridge/folders.ts';
      const file = await new Folders([process.argv[2]]).createExport('a');
      await file.write(new Uint8Array(99_000)).catch((error) => console.log(error.code, error.detail));
      process.exit();`;
    await build({
      stdin: { contents, resolveDir: process.cwd() },
      outfile,
      bundle: true,
      format: 'esm',
      platform: 'node',
    });
    const output = execFileSync('sh', ['-c', `${limit}; exec "$@"`, 'sh', process.execPath, outfile, folder]);
    expect(String(output)).toMatch(printed);
    expect(readdirSync(folder)).toEqual([]);
  });

  test("clear away a killed bridge's draft, but not one under way", async () => {
    const [stale, live] = [0, 1].map(() => `.tabwire-${randomUUID()}.part`);
    const folder = scratch({ [stale]: '', [live]: '', 'mine.part': '' });
    for (const name of [stale, 'mine.part']) utimesSync(join(folder, name), 0, 0);
    const path = await save(new Folders([folder]), 'a');
    expect(readdirSync(folder).sort()).toEqual([live, basename(path), 'mine.part']);
  });
});
