// Keeps one tab attached to one session, over whichever switchboard offers it.
//
//   idle ──seek──▶ seeking ──offer──▶ knocking ──welcome──▶ attached
//    ▲                ▲  ▲───refused or cut───┘                 │
//    └──rest, from    └──────────────link lost──────────────────┘
//       any state
//
// Offers and refusals are unauthenticated, so neither ends a pairing. They only make it wait.
import type { Cancel } from '../../protocol/clock.ts';
import { Refused, type Terms } from '../../protocol/handshake.ts';
import { limits } from '../../protocol/limits.ts';
import type { Grant, Refusal, ToTab } from '../../protocol/messages.ts';
import type { Line } from '../../switchboard/line.ts';
import { type BridgeLink, enter, type Platform } from './enter.ts';
import type { Finder, Found, Search } from './finder.ts';

export interface ConnectionHost {
  readonly session: string;
  grant(): Grant;
  /** Rejects while the app's server cannot be asked for the pass. */
  terms(): Promise<Terms>;
  sources(): Omit<Search, 'pace'>;
  attached(link: BridgeLink): void;
  message(message: ToTab): void;
  lost(): void;
  refused(reason: Refusal): void;
  offersChanged(): void;
}

type State =
  | { is: 'idle' }
  | { is: 'seeking'; cancelPause?: Cancel }
  | { is: 'knocking' }
  | { is: 'attached'; link: BridgeLink; since: number };

const firstPauseMs = 50;
/** A link that lasted this long was healthy, so the next attempt starts afresh. */
const steadyMs = 1000;

export class Connection {
  readonly #finder: Finder;
  readonly #platform: Platform;
  readonly #host: ConnectionHost;
  #state: State = { is: 'idle' };
  #setbacks = 0;
  /** A refusal stands for as long as its line does. Other lines may still lead to the real bridge. */
  readonly #refusedOn = new WeakSet<Line>();

  constructor(finder: Finder, platform: Platform, host: ConnectionHost) {
    this.#finder = finder;
    this.#platform = platform;
    this.#host = host;
    finder.onChange = () => {
      this.#consider();
      host.offersChanged();
    };
  }

  get link(): BridgeLink | undefined {
    return this.#state.is === 'attached' ? this.#state.link : undefined;
  }

  /** Starts looking, or looks again at once. */
  seek(): void {
    if (this.#state.is === 'idle') this.#search('background');
    else this.#finder.hurry();
  }

  /** Takes over a link that the dialog made, or that a knock has just won. */
  adopt(link: BridgeLink): void {
    this.#state = { is: 'attached', link, since: this.#platform.clock.now() };
    this.#finder.keepOnly(link.source);
    link.listener = { message: (message) => this.#host.message(message), closed: () => this.#lose() };
    this.#host.attached(link);
    if (!link.open) this.#lose();
  }

  /** Closes everything at once, as a page must before it freezes. */
  rest(): void {
    const state = this.#state;
    this.#state = { is: 'idle' };
    if (state.is === 'seeking') state.cancelPause?.();
    if (state.is === 'attached') state.link.listener = undefined;
    this.#finder.keepOnly();
    if (state.is === 'attached') this.#host.lost();
  }

  #search(pace: Search['pace']): void {
    this.#finder.search({ ...this.#host.sources(), pace });
    this.#resume();
  }

  #lose(): void {
    if (this.#state.is !== 'attached') return;
    const { link, since } = this.#state;
    this.#setbacks = this.#platform.clock.now() - since >= steadyMs ? 0 : this.#setbacks + 1;
    this.#state = { is: 'seeking' };
    this.#host.lost();
    if (this.#state.is === 'seeking') this.#search(link.source === 'relay' ? 'background' : 'takeover');
  }

  /** Goes back to seeking. The first setbacks cost no pause, because a hidden tab's would last a second. */
  #resume(): void {
    if (this.#setbacks < 3) {
      this.#state = { is: 'seeking' };
      this.#consider();
      return;
    }
    const pause = Math.min(firstPauseMs * 1.5 ** (this.#setbacks - 3), limits.heartbeatMs);
    const cancelPause = this.#platform.clock.after(pause, () => {
      this.#state = { is: 'seeking' };
      this.#consider();
    });
    this.#state = { is: 'seeking', cancelPause };
  }

  #consider(): void {
    if (this.#state.is !== 'seeking' || this.#state.cancelPause) return;
    const choices = this.#finder.found.filter(
      ({ offer, line }) => offer.session === this.#host.session && !this.#refusedOn.has(line),
    );
    // Taking turns keeps a switchboard that swallows handshakes from hiding one that works.
    const choice = choices[this.#setbacks % choices.length];
    if (choice) void this.#knock(choice);
  }

  async #knock({ line, source }: Found): Promise<void> {
    const knocking: State = { is: 'knocking' };
    this.#state = knocking;
    try {
      const terms = await this.#host.terms();
      if (this.#state !== knocking) return;
      const link = await enter(
        line.open(terms.session),
        source,
        { grant: this.#host.grant() },
        terms,
        this.#platform,
      );
      if (this.#state === knocking) this.adopt(link);
      else void link.channel.close();
    } catch (error) {
      if (this.#state !== knocking) return;
      if (error instanceof Refused) this.#refusedOn.add(line);
      this.#setbacks++;
      this.#resume();
      if (error instanceof Refused) this.#host.refused(error.reason);
    }
  }
}
