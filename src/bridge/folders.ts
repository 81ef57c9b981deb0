// The only part of the disk that an agent can reach: the folders given with --allow-dir.
import { constants, type Stats } from 'node:fs';
import { access, open, realpath, stat } from 'node:fs/promises';
import { basename, dirname, isAbsolute, resolve } from 'node:path';
import { asFailure, Failure } from '../protocol/failure.ts';
import { limits } from '../protocol/limits.ts';
import { type ExportFile, startExport, sweepDrafts } from './export-file.ts';
import { homeFolders } from './home.ts';
import { absolutePath, bareName, isWithin, readings } from './paths.ts';

export interface ImportFile {
  name: string;
  type: string;
  size: number;
  /** The file is open only while this is being iterated. */
  chunks: AsyncIterable<Uint8Array>;
}

const realOrNone = (path: string) => realpath(path).catch(() => undefined);

/** Where a missing file would really be: the real path of the nearest folder above it that exists. */
async function nearestReal(path: string): Promise<string> {
  const above = dirname(path);
  return above === path ? path : ((await realOrNone(above)) ?? nearestReal(above));
}

function failed(error: unknown): never {
  throw asFailure(error, 'file-failed');
}

export class Folders {
  readonly #allowed: string[];
  #swept: Promise<void> | undefined;

  constructor(allowed: string[]) {
    this.#allowed = allowed.map((folder) => absolutePath(folder));
  }

  /** A relative path is tried against the working directory, then against each allowed folder. */
  async openImport(path: string): Promise<ImportFile> {
    const { written, real } = await this.#find(path);
    const found = await stat(real).catch(failed);
    if (!found.isFile()) throw new Failure('file-failed', `${written} is not a regular file.`);
    if (found.size > limits.fileBytes) {
      throw new Failure(
        'too-large',
        `${written} has ${found.size} bytes, and a file may have ${limits.fileBytes}.`,
      );
    }
    await access(real, constants.R_OK).catch(failed);
    const { default: mime } = await import('mime');
    const name = basename(written);
    const type = mime.getType(name) ?? 'application/octet-stream';
    return { name, type, size: found.size, chunks: readChunks(real, found) };
  }

  /** Saves into the first allowed folder, under a free name. */
  async createExport(name: string): Promise<ExportFile> {
    const [folder] = this.#allowed;
    if (folder === undefined) throw this.#refusal();
    this.#swept ??= sweepDrafts(folder).catch(() => {});
    await this.#swept;
    return startExport(folder, bareName(name)).catch(failed);
  }

  async #find(path: string): Promise<{ written: string; real: string }> {
    if (this.#allowed.length === 0) throw this.#refusal();
    if (path.length > limits.pathLength) throw new Failure('file-failed', 'That is too long to be a path.');
    const roots = (await Promise.all(this.#allowed.map(realOrNone))).filter((root) => root !== undefined);
    const isAllowed = (real: string) => roots.some((root) => isWithin(root, real));
    const looksAllowed = (file: string) => [...this.#allowed, ...roots].some((root) => isWithin(root, file));
    const bases = ['.', ...this.#allowed];
    const forms = readings(path);
    const candidates = new Set(forms.flatMap((form) => bases.map((base) => resolve(base, form))));
    // `~/a.png` is also tried as a relative path, but that is not where the file is missing from.
    const absolute = forms.filter(isAbsolute).map((form) => resolve(form));

    // What lies outside is refused alike whether it exists or not.
    let missing: string | undefined;
    for (const written of candidates) {
      // Merely looking at a network path makes Windows sign in to that host.
      if (written.startsWith('\\\\') && !looksAllowed(written)) continue;
      const real = await realOrNone(written);
      if (real && isAllowed(real)) {
        const home = await realOrNone(homeFolders().config);
        if (home && isWithin(home, real))
          throw new Failure('file-not-allowed', "Tabwire's own files hold keys.");
        return { written, real };
      }
      if (!looksAllowed(written)) continue;
      if (real || !isAllowed(await nearestReal(written))) throw this.#refusal();
      if (absolute.length === 0 || absolute.includes(written)) missing ??= written;
    }
    throw missing ? new Failure('file-failed', `There is no file at ${missing}.`) : this.#refusal();
  }

  #refusal(): Failure {
    return new Failure('file-not-allowed', `Allowed folders: ${this.#allowed.join(', ') || 'none'}.`);
  }
}

async function* readChunks(real: string, found: Stats): AsyncGenerator<Uint8Array> {
  const changed = () => new Failure('file-failed', `${real} changed while it was being read.`);
  // Without O_NONBLOCK, a pipe that had taken the file's place would block for ever.
  const handle = await open(real, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK).catch(
    failed,
  );
  const checkUnchanged = async () => {
    const now = await handle.stat();
    if ((['ino', 'size', 'mtimeMs'] as const).some((field) => now[field] !== found[field])) throw changed();
  };
  try {
    // A folder on the way may have been swapped for a link since the path was checked.
    if ((await realOrNone(real)) !== real) throw changed();
    await checkUnchanged();
    for (let left = found.size; left > 0; ) {
      const chunk = new Uint8Array(Math.min(left, limits.chunkBytes));
      const { bytesRead } = await handle.read(chunk);
      if (bytesRead === 0) throw changed();
      left -= bytesRead;
      if (left === 0) await checkUnchanged();
      yield chunk.subarray(0, bytesRead);
    }
  } catch (error) {
    failed(error);
  } finally {
    await handle.close();
  }
}
