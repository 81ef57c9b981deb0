// A file on its way to disk. It grows under a hidden name, and takes its own only when it is whole.
import { randomUUID } from 'node:crypto';
import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { open, readdir, rm, stat } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { asFailure, Failure } from '../protocol/failure.ts';
import { limits } from '../protocol/limits.ts';

export interface ExportFile {
  write(chunk: Uint8Array): Promise<void>;
  /** Resolves with the file's final path. */
  finish(): Promise<string>;
  abort(): Promise<void>;
}

const draftName = /^\.tabwire-[\da-f-]{36}\.part$/;
const drafts = new Set<string>();

function removeDrafts(): void {
  for (const draft of drafts) rmSync(draft, { force: true });
}

/** Removes what a bridge that was killed outright had no chance to. */
export async function sweepDrafts(folder: string): Promise<void> {
  for (const name of await readdir(folder)) {
    if (!draftName.test(name)) continue;
    const { mtimeMs } = await stat(join(folder, name));
    if (Date.now() - mtimeMs > limits.draftMs) await rm(join(folder, name), { force: true });
  }
}

/** With this listening, a write past the user's file-size limit fails. Node's own guard is undone by `signal-exit`. */
function surviveSizeLimit(): void {}

export async function startExport(folder: string, name: string): Promise<ExportFile> {
  if (!process.listeners('SIGXFSZ').includes(surviveSizeLimit)) process.on('SIGXFSZ', surviveSizeLimit);
  const draft = join(folder, `.tabwire-${randomUUID()}.part`);
  const handle = await open(draft, 'wx');
  if (drafts.add(draft).size === 1) process.on('exit', removeDrafts);
  let size = 0;
  let steps: Promise<unknown> = Promise.resolve();

  async function discard(): Promise<void> {
    await handle.close().catch(() => {});
    await rm(draft, { force: true }).catch(() => {});
    if (drafts.delete(draft) && drafts.size === 0) process.off('exit', removeDrafts);
  }

  /** Steps run in order, and one that fails also fails those after it. */
  function step<Result>(action: () => Promise<Result>): Promise<Result> {
    const result = steps.then(action).catch(async (error) => {
      await discard();
      throw asFailure(error, 'file-failed');
    });
    steps = result;
    return result;
  }

  return {
    write: (chunk) =>
      step(async () => {
        size += chunk.length;
        if (size > limits.fileBytes)
          throw new Failure('too-large', `A file may have ${limits.fileBytes} bytes.`);
        await handle.appendFile(chunk);
      }),
    finish: () =>
      step(async () => {
        await handle.close();
        const path = moveToFreeName(draft, folder, name);
        await discard();
        return path;
      }),
    abort: () => step(() => Promise.reject(new Error('The export was called off.'))).catch(() => {}),
  };
}

/** Synchronous, so that no exit can come between claiming a name and filling it. */
function moveToFreeName(draft: string, folder: string, name: string): string {
  const { name: stem, ext } = parse(name);
  for (let copy = 1; ; copy++) {
    const path = join(folder, copy === 1 ? name : `${stem} (${copy})${ext}`);
    try {
      writeFileSync(path, '', { flag: 'wx' });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'EEXIST') continue;
      throw error;
    }
    try {
      renameSync(draft, path);
      return path;
    } catch (error) {
      rmSync(path, { force: true });
      throw error;
    }
  }
}
