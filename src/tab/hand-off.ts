// Opens a tab that joins by itself. Its address carries only a nonce, which is worth nothing unless
// this page is still here, still paired, and has not been shown that nonce before.
import { randomId } from '../protocol/bytes.ts';
import { stopwatch, systemClock } from '../protocol/clock.ts';
import { limits } from '../protocol/limits.ts';
import { handOffParameter } from './names.ts';
import type { Pairing } from './pairing.ts';
import type { TabRecord } from './storage.ts';

export class HandOffs {
  readonly #issued = new Map<string, { pairing: Pairing; age(): number }>();
  /** The address that the browser refused to open without a click. */
  blocked: string | undefined;
  blockedCount = 0;

  open(address: string, pairing: Pairing | undefined): 'opened' | 'blocked' {
    const url = new URL(address, location.href);
    if (url.origin !== location.origin) throw new TypeError('openTab opens pages of this origin only.');
    const nonce = randomId();
    if (pairing) url.searchParams.set(handOffParameter, nonce);
    if (!window.open(url)) {
      this.blocked = address;
      this.blockedCount++;
      return 'blocked';
    }
    this.blocked = undefined;
    if (pairing) {
      pairing.endpoint.tell({ t: 'opening' });
      this.#issued.set(nonce, { pairing, age: stopwatch(systemClock) });
      systemClock.after(limits.handOffMs, () => this.#issued.delete(nonce));
    }
    return 'opened';
  }

  /** What the new tab starts from: the opener's options, and a grant that works once. */
  async redeem(nonce: string): Promise<TabRecord | undefined> {
    const issued = this.#issued.get(nonce);
    this.#issued.delete(nonce);
    if (!issued || issued.age() > limits.handOffMs) return;
    const { pairing } = issued;
    const grant = await pairing.endpoint.askGrant('hand-off').catch(() => undefined);
    return grant && { ...pairing.record, grant, lock: randomId() };
  }
}
