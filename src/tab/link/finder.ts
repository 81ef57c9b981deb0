// Looks for switchboards, each on its own schedule, and reports the sessions that they offer.
import type { Cancel, Clock } from '../../protocol/clock.ts';
import { limits } from '../../protocol/limits.ts';
import type { Offer, Path } from '../../protocol/messages.ts';
import type { Line, LineListener } from '../../switchboard/line.ts';

/** A port on 127.0.0.1, or the app's relay. */
export type Source = number | 'relay';

export const pathOf = (source: Source): Path => (source === 'relay' ? 'relay' : 'direct');

export interface Network {
  /** Rejects when nothing answers there. It may stay pending, as it does behind a permission prompt. */
  dial(source: Source, listener: LineListener): Promise<Line>;
  /** Whether timers tick only once a second, as in a hidden tab. */
  throttled(): boolean;
}

export interface Found {
  offer: Offer;
  source: Source;
  line: Line;
}

export interface Search {
  first: Source[];
  /** Tried too once `first` has had its head start, or has failed altogether. */
  later: Source[];
  /**
   * `takeover`: the hub has just gone, and another bridge should have its port in a moment.
   * `watched`: the person is waiting in the dialog.
   */
  pace: 'takeover' | 'watched' | 'background';
}

type Watch =
  { is: 'dialling' } | { is: 'up'; line: Line; offers: Offer[] } | { is: 'waiting'; cancel: Cancel };

const headStartMs = 600;
const takeover = { lastsMs: 400, everyMs: 4 };
const shortestWaitMs = 250;
const watchedWaitMs = 500;

export class Finder {
  onChange: () => void = () => {};
  readonly #network: Network;
  readonly #clock: Clock;
  readonly #watches = new Map<Source, Watch>();
  readonly #failed = new Set<Source>();
  #search: Search = { first: [], later: [], pace: 'background' };
  #since = 0;
  #cancelHeadStart: Cancel | undefined;

  constructor(network: Network, clock: Clock) {
    this.#network = network;
    this.#clock = clock;
  }

  /** Every offer on every open line, direct ones first. One session may be there more than once. */
  get found(): Found[] {
    return [...this.#watches]
      .sort(([a], [b]) => Number(a === 'relay') - Number(b === 'relay'))
      .flatMap(([source, watch]) =>
        watch.is === 'up' ? watch.offers.map((offer) => ({ offer, source, line: watch.line })) : [],
      );
  }

  /** Whether some port has neither answered nor failed. */
  get pending(): boolean {
    return [...this.#watches].some(([source, { is }]) => source !== 'relay' && is === 'dialling');
  }

  search(search: Search): void {
    this.#search = search;
    this.#since = this.#clock.now();
    this.#failed.clear();
    this.#cancelHeadStart?.();
    this.#cancelHeadStart = this.#clock.after(headStartMs, () => this.#widen());
    for (const source of search.first) this.#dial(source);
    if (search.first.length === 0) this.#widen();
  }

  /** Tries at once whatever is waiting for its next turn. */
  hurry(): void {
    for (const [source, { is }] of this.#watches) if (is === 'waiting') this.#dial(source);
  }

  /** Stops looking, and closes every line but this one. */
  keepOnly(kept?: Source): void {
    this.#search = { first: [], later: [], pace: 'background' };
    this.#cancelHeadStart?.();
    for (const [source, watch] of this.#watches) {
      if (source === kept && watch.is === 'up') continue;
      this.#watches.delete(source);
      if (watch.is === 'up') watch.line.closed();
      if (watch.is === 'waiting') watch.cancel();
    }
  }

  #widen(): void {
    this.#cancelHeadStart?.();
    for (const source of this.#search.later) if (!this.#watches.has(source)) this.#dial(source);
  }

  #dial(source: Source): void {
    const before = this.#watches.get(source);
    if (before?.is === 'waiting') before.cancel();
    else if (before) return;

    let watch: Watch = { is: 'dialling' };
    let offers: Offer[] = [];
    this.#watches.set(source, watch);
    const current = () => this.#watches.get(source) === watch;
    const failed = () => current() && this.#retry(source);
    const become = (line: Line) => {
      watch = { is: 'up', line, offers };
      this.#watches.set(source, watch);
      this.onChange();
    };
    this.#network
      .dial(source, {
        offers: (latest) => {
          offers = latest;
          if (current() && watch.is === 'up') become(watch.line);
        },
        ended: failed,
      })
      .then((line) => (current() ? become(line) : line.closed()), failed);
  }

  #retry(source: Source): void {
    const { first, later, pace } = this.#search;
    const elapsed = this.#clock.now() - this.#since;
    this.#watches.delete(source);
    this.#failed.add(source);

    if (pace === 'takeover' && elapsed < takeover.lastsMs && this.#network.throttled()) {
      // A failed probe takes a moment of its own, which is all the pacing that a hidden tab can have.
      this.#dial(source);
    } else if (first.includes(source) || later.includes(source)) {
      const longest = pace === 'watched' && source !== 'relay' ? watchedWaitMs : limits.heartbeatMs;
      const urgent = pace === 'takeover' && elapsed < takeover.lastsMs;
      const wait = urgent ? takeover.everyMs : Math.min(shortestWaitMs + elapsed / 4, longest);
      this.#watches.set(source, { is: 'waiting', cancel: this.#clock.after(wait, () => this.#dial(source)) });
      if (!urgent && first.every((each) => this.#failed.has(each))) this.#widen();
    }
    this.onChange();
  }
}
