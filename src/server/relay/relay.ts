// Takes WebSocket upgrades, puts each in its account's room, and expels those whose permission has gone.
import { type IncomingMessage, STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { WebSocketServer } from 'ws';
import type { Cancel } from '../../protocol/clock.ts';
import { messageOf } from '../../protocol/failure.ts';
import { limits } from '../../protocol/limits.ts';
import { webSocketOptions } from '../../switchboard/websocket.ts';
import { refusalFor, type Services } from '../admission.ts';
import { Refusal } from '../refusal.ts';
import type { RelayMetrics } from '../types.ts';
import type { Cluster } from './cluster.ts';
import { Room, type RoomContext, type Visitor } from './room.ts';
import { identify } from './visitor.ts';

/** Accounts in one query. With all of their sessions, that stays under SQLite's 32,766 parameters. */
const reviewBatch = 200;

/** A socket that fails destroys itself. A listener made in `upgrade` would keep the request for as long as it lives. */
const ignore = () => {};

function refuse(socket: Duplex, { status, body }: Refusal): void {
  const json = JSON.stringify(body);
  const head = [
    `HTTP/1.1 ${status} ${STATUS_CODES[status]}`,
    'Connection: close',
    'Content-Type: application/json',
    `Content-Length: ${Buffer.byteLength(json)}`,
  ];
  socket.end(`${head.join('\r\n')}\r\n\r\n${json}`, () => socket.destroy());
}

export class Relay {
  readonly #services: Services;
  readonly #webSockets = new WebSocketServer({
    noServer: true,
    clientTracking: false,
    autoPong: false,
    ...webSocketOptions,
  });
  readonly #rooms = new Map<string, Room>();
  readonly #context: RoomContext;
  #cancelReview: Cancel | undefined;
  #open = true;

  constructor(services: Services, cluster: Cluster | undefined) {
    this.#services = services;
    this.#context = {
      config: services.config,
      cluster,
      totals: { tabs: 0, bridges: 0, frames: 0, bytes: 0 },
      emptied: (account) => this.#emptied(account),
    };
  }

  get metrics(): RelayMetrics {
    return { ...this.#context.totals, peers: this.#context.cluster?.peers ?? 0 };
  }

  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): boolean {
    const { config } = this.#services;
    const path = request.url?.split('?')[0];
    if (!config.relay || (path !== config.relay.pathname && path !== `${config.path}/relay`)) return false;
    // Node has taken its own error listener and timeouts off this socket.
    socket.on('error', ignore);
    const cancelDeadline = config.clock.after(limits.handshakeMs, () => socket.destroy());
    identify(this.#services, request)
      .then((visitor) => this.#admit(visitor, request, socket, head))
      .catch((error) => refuse(socket, refusalFor(config, error)))
      .finally(cancelDeadline);
    return true;
  }

  /** Expels whoever the database no longer allows. While it cannot be asked, everyone stays. */
  async review(accounts: string[]): Promise<void> {
    const { config, store } = this.#services;
    // Only those who were here before the question are judged by its answer.
    const visitors = accounts.flatMap((account) => this.#rooms.get(account)?.visitors ?? []);
    if (visitors.length === 0) return;
    const sessions = visitors.flatMap((visitor) => (visitor.party === 'bridge' ? visitor.session : []));
    try {
      const allowed = new Set(await store.accounts.withAccess(accounts));
      const live = new Set(sessions.length > 0 ? await store.sessions.live(sessions) : []);
      for (const visitor of visitors) {
        if (visitor.party === 'tab' ? allowed.has(visitor.account) : live.has(visitor.session)) continue;
        this.#rooms.get(visitor.account)?.expel((each) => each === visitor);
      }
    } catch (error) {
      if (this.#open) config.emit({ type: 'error', during: 'review', message: messageOf(error) });
    }
  }

  close(): void {
    this.#open = false;
    for (const room of this.#rooms.values()) room.expel(() => true);
  }

  #admit(visitor: Visitor, request: IncomingMessage, socket: Duplex, head: Buffer): void {
    const { quotas, emit } = this.#services.config;
    const { account } = visitor;
    if (!this.#open) throw new Refusal('unavailable', 'The server is stopping.');
    const tabs = this.#rooms.get(account)?.visitors.filter(({ party }) => party === 'tab') ?? [];
    if (visitor.party === 'tab' && tabs.length >= quotas.relayTabs) {
      emit({ type: 'rate-limited', account, quota: 'relayTabs' });
      throw new Refusal('rate-limited', `An account can have ${quotas.relayTabs} tabs on the relay.`);
    }
    this.#webSockets.handleUpgrade(request, socket, head, (webSocket) => {
      const room = this.#rooms.get(account) ?? new Room(account, this.#context);
      this.#rooms.set(account, room);
      room.admit(webSocket, visitor);
      // A session has one socket, whether or not its bridge makes an offer on it.
      if (visitor.party === 'bridge') {
        room.expel(
          (each) => each.party === 'bridge' && each.session === visitor.session && each.dial < visitor.dial,
        );
      }
      this.#scheduleReview();
    });
  }

  /** Revocations reach other processes through the database alone, so none depends on Redis being up. */
  #scheduleReview(): void {
    this.#cancelReview ??= this.#services.config.clock.after(limits.relayReviewMs, async () => {
      const accounts = [...this.#rooms.keys()];
      for (let at = 0; at < accounts.length; at += reviewBatch) {
        await this.review(accounts.slice(at, at + reviewBatch));
        // SQLite answers without yielding, and frames are waiting.
        await nextTurn();
      }
      this.#cancelReview?.();
      this.#cancelReview = undefined;
      if (this.#rooms.size > 0) this.#scheduleReview();
    });
  }

  #emptied(account: string): void {
    this.#rooms.delete(account);
    if (this.#rooms.size > 0) return;
    this.#cancelReview?.();
    this.#cancelReview = undefined;
  }
}
