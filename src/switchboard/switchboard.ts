// Shows each tab the sessions of its audience, and passes opaque frames between a tab and a bridge.
// The hub's audiences are origins and the relay's are accounts. Who is admitted is their business.
import { type Bytes, readUint32, writeUint32 } from '../protocol/bytes.ts';
import { limits } from '../protocol/limits.ts';
import {
  type FromSwitchboard,
  type Offer,
  parse,
  type ToSwitchboard,
  toSwitchboard,
} from '../protocol/messages.ts';
import { pipeNumberBytes, type Receiver, type Socket } from './socket.ts';

interface Party {
  socket: Socket;
  /** The far end of each pipe, by the number that this party knows it by. */
  pipes: Map<number, { party: Party; pipe: number }>;
  gone: boolean;
}

interface Bridge extends Party {
  offer: Offer | undefined;
  lastPipe: number;
}

interface Audience {
  tabs: Set<Party>;
  bridges: Map<string, Bridge>;
}

function tell(party: Party, message: FromSwitchboard): void {
  if (party.gone) return;
  if (party.socket.queued() > limits.queueBytes * 2) party.socket.close();
  else party.socket.send(JSON.stringify(message));
}

function cut(party: Party, pipe: number): void {
  const far = party.pipes.get(pipe);
  if (!far) return;
  party.pipes.delete(pipe);
  far.party.pipes.delete(far.pipe);
  tell(far.party, { t: 'close', pipe: far.pipe });
  tell(party, { t: 'close', pipe });
}

function forward(from: Party, frame: Bytes): void {
  const pipe = readUint32(frame, 0);
  // Frames may still be under way when a pipe is cut.
  const far = from.pipes.get(pipe);
  if (!far) return;
  if (far.party.socket.queued() > limits.queueBytes) {
    cut(from, pipe);
    return;
  }
  writeUint32(frame, 0, far.pipe);
  far.party.socket.send(frame);
}

export class Switchboard {
  readonly #audiences = new Map<string, Audience>();
  readonly #parties = new Set<Party>();

  /** `session`, if given, is the only one that this bridge may offer. */
  admitBridge(socket: Socket, { audiences, session }: { audiences: string[]; session?: string }): Receiver {
    const bridge: Bridge = { socket, pipes: new Map(), gone: false, offer: undefined, lastPipe: 0 };
    const control = (message: ToSwitchboard) => {
      if (message.t !== 'offer') return false;
      const { offer } = message;
      if (offer.session !== (session ?? bridge.offer?.session ?? offer.session)) return false;
      bridge.offer = offer;
      for (const name of audiences) {
        this.#change(name, ({ bridges }) => {
          const older = bridges.get(offer.session);
          bridges.set(offer.session, bridge);
          // A bridge that reconnects may be back before its old socket is seen to be dead.
          if (older && older !== bridge) older.socket.close();
        });
      }
      return true;
    };
    return this.#admit(bridge, control, () => {
      const offered = bridge.offer?.session ?? '';
      for (const name of audiences) {
        this.#change(name, ({ bridges }) => bridges.get(offered) === bridge && bridges.delete(offered));
      }
    });
  }

  /** `origin` is the page's, as its browser stated it. The bridge binds it into the handshake. */
  admitTab(socket: Socket, { audience, origin }: { audience: string; origin: string }): Receiver {
    const tab: Party = { socket, pipes: new Map(), gone: false };
    const control = (message: ToSwitchboard) => {
      if (message.t !== 'open' || tab.pipes.has(message.pipe)) return false;
      const bridge = this.#audiences.get(audience)?.bridges.get(message.session);
      if (!bridge || tab.pipes.size >= limits.pipesPerTab || bridge.pipes.size >= limits.pipesPerBridge) {
        tell(tab, { t: 'close', pipe: message.pipe });
        return true;
      }
      const pipe = ++bridge.lastPipe;
      tab.pipes.set(message.pipe, { party: bridge, pipe });
      bridge.pipes.set(pipe, { party: tab, pipe: message.pipe });
      tell(bridge, { t: 'opened', pipe, origin });
      return true;
    };
    const receiver = this.#admit(tab, control, () =>
      this.#change(audience, ({ tabs }) => tabs.delete(tab), []),
    );
    this.#change(audience, ({ tabs }) => tabs.add(tab), [tab]);
    return receiver;
  }

  /** Promises every party another beat within this time, so that they can tell when it has stopped. */
  beat(within: number): void {
    for (const party of this.#parties) tell(party, { t: 'beat', within });
  }

  /** What is held now. All zero once everyone has left. */
  get size(): { parties: number; audiences: number } {
    return { parties: this.#parties.size, audiences: this.#audiences.size };
  }

  /** `control` returns false for a message that this party may not send, which ends its socket. */
  #admit(party: Party, control: (message: ToSwitchboard) => boolean, leave: () => void): Receiver {
    this.#parties.add(party);
    const closed = () => {
      if (party.gone) return;
      party.gone = true;
      this.#parties.delete(party);
      // Offers first, so that a tab whose pipe is cut does not knock again on a session that is gone.
      leave();
      for (const pipe of party.pipes.keys()) cut(party, pipe);
    };
    const accept = (frame: string | Bytes): boolean => {
      if (typeof frame !== 'string') {
        const fits = frame.length >= pipeNumberBytes && frame.length <= limits.frameBytes;
        if (fits) forward(party, frame);
        return fits;
      }
      const message = frame.length <= limits.controlBytes ? parse(toSwitchboard, frame) : undefined;
      if (message?.t !== 'close') return message !== undefined && control(message);
      cut(party, message.pipe);
      return true;
    };
    return {
      closed,
      frame(frame) {
        if (party.gone || accept(frame)) return;
        closed();
        party.socket.close();
      },
    };
  }

  /** Edits an audience, then shows its offers to `viewers`, or else to all of its tabs. */
  #change(name: string, edit: (audience: Audience) => unknown, viewers?: Party[]): void {
    const audience = this.#audiences.get(name) ?? { tabs: new Set(), bridges: new Map() };
    this.#audiences.set(name, audience);
    edit(audience);
    if (audience.tabs.size + audience.bridges.size === 0) this.#audiences.delete(name);
    const offers = [...audience.bridges.values()].flatMap(({ offer }) => offer ?? []).slice(0, limits.offers);
    for (const tab of viewers ?? audience.tabs) tell(tab, { t: 'offers', offers });
  }
}
