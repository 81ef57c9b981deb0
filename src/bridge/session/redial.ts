import type { Cancel, Clock } from '../../protocol/clock.ts';
import type { Offer } from '../../protocol/messages.ts';
import type { Pipe } from '../../protocol/pipe.ts';
import type { Line } from '../../switchboard/line.ts';
import type { Dial } from '../uplink.ts';

const firstRetryMs = 20;
const longestRetryMs = 15_000;
/** A line that lasted this long was healthy, so its loss is answered at once. */
const steadyMs = 1000;

export interface RedialListener {
  offer(): Offer;
  opened(pipe: Pipe, origin: string): void;
  /** A dial has failed. */
  failed(): void;
}

/** Keeps a session on one switchboard, through hub takeovers and server restarts. */
export class Redial {
  readonly #dial: Dial;
  readonly #clock: Clock;
  readonly #listener: RedialListener;
  #state: { is: 'dialling' | 'stopped' } | { is: 'up'; line: Line } | { is: 'waiting'; cancel: Cancel } = {
    is: 'dialling',
  };
  /** When the line was lost, unless it has been steady since. */
  #troubleSince: number | undefined;

  constructor(dial: Dial, clock: Clock, listener: RedialListener) {
    this.#dial = dial;
    this.#clock = clock;
    this.#listener = listener;
  }

  /** Dials once, and goes on by itself afterwards. Resolves with the reason if this attempt failed. */
  async connect(): Promise<unknown> {
    const dialling = { is: 'dialling' } as const;
    this.#state = dialling;
    const started = this.#clock.now();
    let ended = false;
    try {
      const line = await this.#dial({
        opened: this.#listener.opened,
        ended: () => {
          ended = true;
          if (this.#state.is !== 'up') return;
          if (this.#clock.now() - started >= steadyMs) this.#troubleSince = undefined;
          this.#retry();
        },
      });
      if (this.#state !== dialling) line.closed();
      else if (ended) this.#retry();
      else this.#state = { is: 'up', line };
      this.announce();
    } catch (error) {
      if (this.#state !== dialling) return error;
      this.#retry();
      this.#listener.failed();
      return error;
    }
  }

  announce(): void {
    if (this.#state.is === 'up') this.#state.line.offer(this.#listener.offer());
  }

  stop(): void {
    const state = this.#state;
    this.#state = { is: 'stopped' };
    if (state.is === 'up') state.line.closed();
    if (state.is === 'waiting') state.cancel();
  }

  #retry(): void {
    const now = this.#clock.now();
    if (this.#troubleSince === undefined) {
      this.#troubleSince = now;
      void this.connect();
      return;
    }
    // Waiting a quarter of the outage so far gets back well within a call's patience after a short one.
    const wait = Math.min(firstRetryMs + (now - this.#troubleSince) / 4, longestRetryMs);
    this.#state = { is: 'waiting', cancel: this.#clock.after(wait, () => void this.connect()) };
  }
}
