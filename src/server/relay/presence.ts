// One account's sessions across nodes. A bridge on another node is stood in for by an ordinary party on this
// node's switchboard, and so is a tab on another node, so the switchboard knows nothing of nodes.
import type { Clock } from '../../protocol/clock.ts';
import type { Offer } from '../../protocol/messages.ts';
import type { Pipe } from '../../protocol/pipe.ts';
import { Line } from '../../switchboard/line.ts';
import { plug } from '../../switchboard/socket.ts';
import type { Switchboard } from '../../switchboard/switchboard.ts';
import type { Address, BusMessage } from './bus.ts';

export interface PresenceContext {
  clock: Clock;
  publish(to: Address, message: BusMessage): void;
  /** Carries a pipe that a tab here has opened to the node that has its bridge. */
  carry(pipe: Pipe, node: string, target: { account: string; session: string; origin: string }): void;
}

export class Presence {
  readonly #account: string;
  readonly #board: Switchboard;
  readonly #context: PresenceContext;
  readonly #local = new Map<string, { offer: Offer; dial: number }>();
  readonly #remote = new Map<string, { node: string; dial: number; line: Line }>();

  constructor(account: string, board: Switchboard, context: PresenceContext) {
    this.#account = account;
    this.#board = board;
    this.#context = context;
  }

  /** A bridge on this node has made or changed its offer. */
  offer(offer: Offer, dial: number): void {
    this.#local.set(offer.session, { offer, dial });
    this.#publish({ t: 'offer', account: this.#account, offer, dial });
  }

  withdraw(session: string, dial: number): void {
    if (this.#local.get(session)?.dial !== dial) return;
    this.#local.delete(session);
    this.#publish({ t: 'withdraw', account: this.#account, session, dial });
    // A last offer on a dying socket may have pushed out the stand-in for a newer one.
    this.ask();
  }

  ask(): void {
    this.#publish({ t: 'who', account: this.#account });
  }

  repeatOffers(): void {
    for (const { offer, dial } of this.#local.values()) this.offer(offer, dial);
  }

  /** A bridge that has moved may still have a dead socket on its last node. The higher `dial` is the live one. */
  offered(node: string, offer: Offer, dial: number): void {
    const { session } = offer;
    const known = this.#remote.get(session);
    if (dial < Math.max(known?.dial ?? 0, this.#local.get(session)?.dial ?? 0)) return;
    if (known?.node === node && known.dial === dial) {
      known.line.offer(offer);
      return;
    }

    const line: Line = plug(
      (socket) =>
        new Line(socket, this.#context.clock, {
          opened: (pipe, origin) =>
            this.#context.carry(pipe, node, { account: this.#account, session, origin }),
          ended: () => this.#remote.get(session)?.line === line && this.#remote.delete(session),
        }),
      (socket) => this.#board.admitBridge(socket, { audiences: [this.#account], session }),
    );
    this.#remote.set(session, { node, dial, line });
    // The switchboard closes whichever party offered this session before.
    line.offer(offer);
  }

  withdrawn(session: string, dial: number): void {
    const known = this.#remote.get(session);
    if (known?.dial === dial) known.line.closed();
  }

  /** Removes the stand-ins for one node's bridges, or for all. */
  forget(node?: string): void {
    for (const each of this.#remote.values()) if (!node || each.node === node) each.line.closed();
  }

  /** Opens a pipe for a tab on another node. Close `line` when the pipe is done. */
  open(session: string, origin: string): { pipe: Pipe; line: Line } | undefined {
    if (!this.#local.has(session)) return undefined;
    const line = plug(
      (socket) => new Line(socket, this.#context.clock, { ended() {} }),
      (socket) => this.#board.admitTab(socket, { audience: this.#account, origin }),
    );
    return { pipe: line.open(session), line };
  }

  #publish(message: BusMessage): void {
    this.#context.publish(`account:${this.#account}`, message);
  }
}
