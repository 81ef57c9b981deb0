// The one pairing that a browser tab holds, as it passes from page to page. A Web Lock says which
// page has it, so that a duplicated tab learns that its stored grant is a copy.
import { type HeldLock, takeLock } from './browser/siblings.ts';
import type { Finder } from './link/finder.ts';
import { Pairing, type Setting } from './pairing.ts';
import { type TabRecord, thisTab } from './storage.ts';

export class Seat {
  readonly #setting: Setting;
  #pairing: Pairing | undefined;
  #lock: HeldLock | undefined;

  constructor(setting: Setting) {
    this.#setting = setting;
  }

  get pairing(): Pairing | undefined {
    return this.#pairing?.status === 'ended' ? undefined : this.#pairing;
  }

  /** Starts a new pairing in place of any other. */
  take(record: TabRecord, lock: HeldLock, finder?: Finder): Pairing {
    this.pairing?.end('tab');
    this.#release();
    this.#lock = lock;
    this.#pairing = new Pairing(this.#setting, record, 'joining', finder);
    return this.#pairing;
  }

  /** Starts a pairing from a grant that another tab has supplied. */
  join(record: TabRecord): void {
    const lock = takeLock(record.lock, 1);
    const pairing = this.take(record, lock);
    void lock.then(() => pairing.wake());
  }

  /** Picks up what this tab has stored: after a load, and after a return from the back/forward cache. */
  async resume(lockTries: number, ready: Promise<unknown>): Promise<void> {
    const name = (thisTab.read() ?? this.pairing?.record)?.lock;
    this.#lock = name ? takeLock(name, lockTries) : undefined;
    const [owned] = await Promise.all([this.#lock, ready]);
    if (!name) return;
    if (!owned) thisTab.erase();
    const record = owned && thisTab.read();
    const kept = this.pairing;
    if (record && kept?.record.lock === record.lock) {
      // Pages that came in between may have rotated the grant, or paused the tab.
      kept.record = record;
    } else {
      kept?.end('page');
      this.#pairing = record && new Pairing(this.#setting, record, 'reconnecting');
    }
    this.pairing?.wake();
  }

  /** A page in the back/forward cache would keep its lock, and the next page would take itself for a copy. */
  leave(): void {
    this.pairing?.endpoint.connection.rest();
    this.#release();
  }

  #release(): void {
    void this.#lock?.then((release) => release?.());
  }
}
