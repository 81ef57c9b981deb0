// One restore point for each session and document. Concurrent calls share a save.
// Across reloads and tabs, the app keeps to one for each key.
import { Failure } from '../../protocol/failure.ts';
import type { RestorePoints } from '../types.ts';
import { wordsOf } from './faults.ts';

const name = 'Before AI agent changes';

async function save(app: RestorePoints, key: string): Promise<void> {
  try {
    const outcome = await app.save(name, { key });
    if (outcome === false) throw new Error('Its save() returned false.');
    // `fetch` resolves even when the server has refused.
    if (Object(outcome).ok === false) throw outcome;
  } catch (error) {
    throw new Failure('restore-point-failed', wordsOf(error));
  }
}

export class RestorePointSaves {
  readonly saved = new Set<string>();
  readonly #saving = new Map<string, Promise<void>>();

  async save(app: RestorePoints, key: string, signal: AbortSignal): Promise<void> {
    const saving = this.#saving.get(key) ?? save(app, key);
    this.#saving.set(key, saving);
    const forget = () => this.#saving.get(key) === saving && this.#saving.delete(key);
    // A save that never ends must not hold up the calls that come after this one was given up.
    signal.addEventListener('abort', forget);
    await saving.then(() => this.saved.add(key)).finally(forget);
  }
}
