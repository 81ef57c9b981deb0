// One account's sockets on this node. Each room has a switchboard of its own, so no frame can reach
// another account, and the beats of thousands of accounts do not all fall at once.
import type { WebSocket } from 'ws';
import type { Cancel } from '../../protocol/clock.ts';
import { limits } from '../../protocol/limits.ts';
import { parse, toSwitchboard } from '../../protocol/messages.ts';
import type { Frame, Receiver, Socket } from '../../switchboard/socket.ts';
import { Switchboard } from '../../switchboard/switchboard.ts';
import { adopt } from '../../switchboard/websocket.ts';
import type { Config } from '../config.ts';
import type { Cluster } from './cluster.ts';
import type { Presence } from './presence.ts';

export type Visitor =
  | { party: 'bridge'; account: string; session: string; dial: number }
  | { party: 'tab'; account: string; origin: string; stillSignedIn(): Promise<boolean> };

interface Member {
  visitor: Visitor;
  webSocket: WebSocket;
  socket: Socket;
  receiver: Receiver;
  /** Something has arrived since the last beat. */
  heard: boolean;
  checkedAt: number;
}

export interface RoomContext {
  config: Config;
  cluster: Cluster | undefined;
  totals: { tabs: number; bridges: number; frames: number; bytes: number };
  emptied(account: string): void;
}

export class Room {
  readonly #account: string;
  readonly #context: RoomContext;
  readonly #board = new Switchboard();
  readonly #members = new Set<Member>();
  readonly #presence: Presence | undefined;
  #cancelBeat: Cancel | undefined;
  /** What has been read in the second that began at `since`. */
  #meter = { since: Number.NEGATIVE_INFINITY, bytes: 0 };

  constructor(account: string, context: RoomContext) {
    this.#account = account;
    this.#context = context;
    this.#presence = context.cluster?.join(account, this.#board);
    this.#scheduleBeat();
  }

  get visitors(): Visitor[] {
    return Array.from(this.#members, ({ visitor }) => visitor);
  }

  admit(webSocket: WebSocket, visitor: Visitor): void {
    const { config, totals } = this.#context;
    adopt(webSocket, (socket) => {
      const receiver = this.#connect(socket, visitor);
      const member = { visitor, webSocket, socket, receiver, heard: true, checkedAt: config.clock.now() };
      this.#members.add(member);
      webSocket.on('pong', () => this.#count(member, 0));
      webSocket.on('ping', (data) => {
        this.#count(member, 0);
        // Answers must not pile up for a party that reads nothing.
        if (socket.queued() === 0) webSocket.pong(data);
      });
      return { frame: (frame) => this.#frame(member, frame), closed: () => this.#leave(member) };
    });
    totals[`${visitor.party}s`]++;
    config.emit({ type: 'relay-joined', account: this.#account, party: visitor.party });
    this.#board.beat(2 * limits.relayBeatMs);
  }

  /** Their pipes are cut at once, whether or not they take part in closing the socket. */
  expel(unwanted: (visitor: Visitor) => boolean): void {
    for (const member of this.#members) {
      if (!unwanted(member.visitor)) continue;
      this.#leave(member);
      member.webSocket.close();
    }
  }

  #connect(socket: Socket, visitor: Visitor): Receiver {
    return visitor.party === 'tab'
      ? this.#board.admitTab(socket, { audience: this.#account, origin: visitor.origin })
      : this.#board.admitBridge(socket, { audiences: [this.#account], session: visitor.session });
  }

  #frame(member: Member, frame: Frame): void {
    if (!this.#members.has(member)) return;
    const { visitor, receiver, webSocket } = member;
    const { totals } = this.#context;
    totals.frames++;
    totals.bytes += frame.length;
    this.#count(member, frame.length);
    receiver.frame(frame);

    // Other nodes hear of an offer only if the switchboard has accepted it, and so kept the socket open.
    if (!this.#presence || typeof frame !== 'string' || visitor.party !== 'bridge') return;
    const message = webSocket.readyState === webSocket.OPEN ? parse(toSwitchboard, frame) : undefined;
    if (message?.t === 'offer') this.#presence.offer(message.offer, visitor.dial);
  }

  /** Past the account's allowance the socket is not read for a while, which slows its sender and loses nothing. */
  #count(member: Member, bytes: number): void {
    const { clock, quotas } = this.#context.config;
    const { webSocket } = member;
    const now = clock.now();
    member.heard = true;
    if (now - this.#meter.since >= 1000) {
      this.#meter = { since: now, bytes: 0 };
      this.#dropSlowReaders();
    }
    this.#meter.bytes += Math.max(bytes, limits.relayFrameCostBytes);
    if (this.#meter.bytes <= quotas.relayBytesPerSecond || webSocket.isPaused) return;
    webSocket.pause();
    clock.after(this.#meter.since + 1000 - now, () => webSocket.resume());
  }

  /** The switchboard bounds each socket's queue. This bounds their sum. */
  #dropSlowReaders(): void {
    const members = [...this.#members].sort((a, b) => a.socket.queued() - b.socket.queued());
    let queued = 0;
    for (const { socket, webSocket } of members) {
      queued += socket.queued();
      if (queued > limits.relayQueueBytes) webSocket.terminate();
    }
  }

  #scheduleBeat(): void {
    this.#cancelBeat = this.#context.config.clock.after(limits.relayBeatMs, () => {
      this.#scheduleBeat();
      this.#board.beat(2 * limits.relayBeatMs);
      for (const member of this.#members) {
        if (member.heard) member.webSocket.ping();
        else member.webSocket.terminate();
        member.heard = false;
        void this.#checkSignIn(member);
      }
    });
  }

  /** A tab stops calls by itself when the person signs out. This is for a socket that is not a tab's. */
  async #checkSignIn(member: Member): Promise<void> {
    const { visitor } = member;
    const now = this.#context.config.clock.now();
    if (visitor.party !== 'tab' || now - member.checkedAt < limits.relaySignInMs) return;
    member.checkedAt = now;
    if (!(await visitor.stillSignedIn())) this.expel((each) => each === visitor);
  }

  #leave(member: Member): void {
    if (!this.#members.delete(member)) return;
    const { visitor, receiver } = member;
    const { config, totals, emptied } = this.#context;
    if (visitor.party === 'bridge') this.#presence?.withdraw(visitor.session, visitor.dial);
    receiver.closed();
    totals[`${visitor.party}s`]--;
    config.emit({ type: 'relay-left', account: this.#account, party: visitor.party });
    if (this.#members.size > 0) return;
    this.#cancelBeat?.();
    this.#context.cluster?.leave(this.#account);
    emptied(this.#account);
  }
}
