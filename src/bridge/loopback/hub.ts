// The switchboard on 127.0.0.1. It admits tabs by their exact origin, and bridges by the user's secret.
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { type WebSocket, WebSocketServer } from 'ws';
import type { Cancel, Clock } from '../../protocol/clock.ts';
import { limits } from '../../protocol/limits.ts';
import type { Receiver, Socket } from '../../switchboard/socket.ts';
import { Switchboard } from '../../switchboard/switchboard.ts';
import { adopt, webSocketOptions } from '../../switchboard/websocket.ts';
import { type Credentials, checkFollower } from './vouch.ts';

/** With followers, a suspended hub must be noticed while their calls still wait. Alone, it hurts nobody else. */
const beatMs = { shared: 1000, alone: limits.heartbeatMs };
const beatsMissed = 3;

export class Hub {
  readonly #credentials: Credentials;
  readonly #clock: Clock;
  readonly #board = new Switchboard();
  /** The origins of each bridge on the switchboard. */
  readonly #bridges = new Set<{ origins: string[]; follower: boolean }>();
  /** Connections that have not been admitted yet, oldest first, each with what calls off its deadline. */
  readonly #strangers = new Map<Duplex, Cancel>();
  #cancelBeat: Cancel | undefined;

  private constructor(credentials: Credentials, clock: Clock) {
    this.#credentials = credentials;
    this.#clock = clock;
  }

  /** Rejects with Node's error when the port cannot be had. */
  static async listen(credentials: Credentials, clock: Clock): Promise<Hub> {
    const hub = new Hub(credentials, clock);
    const sockets = new WebSocketServer({ noServer: true, clientTracking: false, ...webSocketOptions });

    // Tabs probe with fetch first, because Chromium punishes failed WebSocket connects.
    const server = createServer((request, response) => {
      const origin = hub.#tabOrigin(request);
      const allowed = origin && { 'access-control-allow-origin': origin, 'cache-control': 'no-store' };
      response.writeHead(allowed ? 204 : 403, { tabwire: 'hub', connection: 'close', ...allowed }).end();
    });
    server.on('upgrade', (request, socket, head) => {
      const admit = hub.#admission(request);
      socket.on('error', () => socket.destroy());
      if (admit) sockets.handleUpgrade(request, socket, head, admit);
      else socket.end('HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n', () => socket.destroy());
    });
    server.on('connection', (socket) => hub.#meet(socket));
    server.maxConnections = limits.hubSockets;

    await once(server.listen(credentials.port, '127.0.0.1'), 'listening');
    return hub;
  }

  admitBridge(socket: Socket, origins: string[], follower = false): Receiver {
    const bridge = { origins, follower };
    const receiver = this.#board.admitBridge(socket, { audiences: origins });
    this.#bridges.add(bridge);
    this.#beat();
    return {
      frame: receiver.frame,
      closed: () => {
        this.#bridges.delete(bridge);
        receiver.closed();
      },
    };
  }

  #meet(socket: Duplex): void {
    const dismiss = (stranger: Duplex) => {
      this.#endWait(stranger);
      stranger.destroy();
    };
    const [oldest] = this.#strangers.keys();
    if (oldest && this.#strangers.size >= limits.hubStrangers) dismiss(oldest);
    this.#strangers.set(
      socket,
      this.#clock.after(limits.handshakeMs, () => dismiss(socket)),
    );
    socket.on('close', () => this.#endWait(socket));
  }

  #endWait(socket: Duplex): void {
    this.#strangers.get(socket)?.();
    this.#strangers.delete(socket);
  }

  /** A page that reaches this port under another name has rebound that name's address. */
  #addressedHere(request: IncomingMessage): boolean {
    return request.headers.host === `127.0.0.1:${this.#credentials.port}`;
  }

  #tabOrigin(request: IncomingMessage): string | undefined {
    const { origin = '' } = request.headers;
    const known = [...this.#bridges].some(({ origins }) => origins.includes(origin));
    return known && this.#addressedHere(request) ? origin : undefined;
  }

  #admission(request: IncomingMessage): ((socket: WebSocket) => void) | undefined {
    const origin = this.#tabOrigin(request);
    if (request.url === '/tab' && origin) {
      return (socket) => {
        this.#endWait(request.socket);
        adopt(socket, (tab) => this.#board.admitTab(tab, { audience: origin, origin }));
        this.#beat();
      };
    }
    // Browsers always send an Origin, so no page can pose as a bridge.
    if (request.url === '/bridge' && request.headers.origin === undefined && this.#addressedHere(request)) {
      return (socket) => {
        socket.on('error', () => socket.terminate());
        checkFollower(socket, this.#credentials, (origins) => {
          this.#endWait(request.socket);
          adopt(socket, (follower) => this.admitBridge(follower, origins, true));
        });
      };
    }
  }

  #beat(): void {
    const every = [...this.#bridges].some(({ follower }) => follower) ? beatMs.shared : beatMs.alone;
    this.#board.beat(every * beatsMissed);
    this.#cancelBeat?.();
    this.#cancelBeat = this.#clock.after(every, () => this.#beat());
  }
}
