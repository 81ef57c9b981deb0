// The tab's end of the sealed conversation: tells the bridge about the page, and takes its calls.
// Like all of this folder it touches no browser API, so it runs unchanged in the simulation.
import { StreamLost } from '../../protocol/channel.ts';
import type { Cancel } from '../../protocol/clock.ts';
import { isErrorCode } from '../../protocol/errors.ts';
import { Failure } from '../../protocol/failure.ts';
import { limits } from '../../protocol/limits.ts';
import type { Grant, Page, Tagged, ToBridge, ToolDescriptor, ToTab } from '../../protocol/messages.ts';
import { Connection, type ConnectionHost } from './connection.ts';
import type { BridgeLink, Platform } from './enter.ts';
import type { Finder } from './finder.ts';
import { type CallMessage, type Execution, Runs } from './runs.ts';

export interface EndpointHost extends Omit<ConnectionHost, 'message'> {
  /** Names this page load. */
  readonly load: string;
  readonly tools: ReadonlyMap<string, { descriptor: ToolDescriptor }>;
  page(): Page;
  owner(): string | undefined;
  execute(call: CallMessage): Execution;
  pinged(): void;
  /** The bridge has ended the session. */
  ended(): void;
}

type Supply = Tagged<ToTab, 'file' | 'grant'>;
export type IncomingFile = Tagged<ToTab, 'file'>;

/** So many of the largest definitions still fit in one message. */
const toolsPerMessage = 100;

export class Endpoint {
  readonly connection: Connection;
  readonly runs: Runs;
  readonly #platform: Platform;
  readonly #host: EndpointHost;
  readonly #changedTools = new Set<string>();
  readonly #asks = new Map<number, (reply: Supply | Error) => void>();
  readonly #awaitingLink: (() => void)[] = [];
  #lastAsk = 0;
  #cancelGiveUp: Cancel | undefined;

  constructor(finder: Finder, platform: Platform, host: EndpointHost) {
    this.#platform = platform;
    this.#host = host;
    this.runs = new Runs(() => this.connection.link?.channel, host.execute);
    this.connection = new Connection(finder, platform, {
      ...host,
      attached: (link) => this.#attached(link),
      message: (message) => this.#hear(message),
      lost: () => this.#lost(),
    });
  }

  /** Sends now or never: whatever matters is said again when the link is back. */
  tell(message: ToBridge): void {
    this.connection.link?.channel.send(message);
  }

  toolChanged(name: string): void {
    if (this.#changedTools.size === 0) this.#platform.clock.soon(() => this.#sendTools());
    this.#changedTools.add(name);
  }

  async askGrant(kind: 'hand-off' | 'remember'): Promise<Grant> {
    return this.#ask({ t: 'want-grant', kind, ask: 0 }, async (reply) => {
      if (reply.t !== 'grant') throw new Error('Expected a grant.');
      return reply.grant;
    });
  }

  /** Fetches a call's file from the bridge, starting over if the link drops. `open` may throw to refuse it. */
  async askFile(
    id: number,
    field: string,
    signal: AbortSignal,
    open: (file: IncomingFile) => (chunk: Uint8Array) => void,
  ) {
    for (;;) {
      signal.throwIfAborted();
      const { link } = this.connection;
      try {
        return await this.#ask({ t: 'want-file', id, field, ask: 0 }, async (reply) => {
          if (reply.t !== 'file' || !link) throw new Error('Expected a file.');
          await link.channel.collect(reply.stream, open(reply));
          return reply;
        });
      } catch (error) {
        if (!(error instanceof StreamLost) || (link?.open && link === this.connection.link)) throw error;
        if (!this.connection.link) await new Promise<void>((resolve) => this.#awaitingLink.push(resolve));
      }
    }
  }

  /** Says goodbye if it can, then lets go of everything. */
  async close(goodbye?: 'leave' | 'end'): Promise<void> {
    const { link } = this.connection;
    if (link && goodbye) {
      link.listener = undefined;
      link.channel.send({ t: goodbye });
      await link.channel.close();
    }
    this.connection.rest();
    this.#cancelGiveUp?.();
    this.runs.keepOnly([]);
  }

  /** `use` runs while the reply's message is being handled, which is when a stream must be claimed. */
  #ask<Value>(want: Tagged<ToBridge, 'want-file' | 'want-grant'>, use: (reply: Supply) => Promise<Value>) {
    return new Promise<Value>((resolve, reject) => {
      if (!this.connection.link) return reject(new StreamLost('The connection dropped.'));
      const ask = ++this.#lastAsk;
      this.#asks.set(ask, (reply) => {
        this.#asks.delete(ask);
        if (reply instanceof Error) reject(reply);
        else resolve(use(reply));
      });
      this.tell({ ...want, ask });
    });
  }

  #attached(link: BridgeLink): void {
    const host = this.#host;
    this.#cancelGiveUp?.();
    // The new grant is stored first, because `attach` tells the bridge that the old one may die.
    host.attached(link);
    for (const name of host.tools.keys()) this.#changedTools.add(name);
    this.#sendTools();
    this.tell({ t: 'attach', load: host.load, page: host.page(), owner: host.owner() });
    this.runs.keepOnly(link.welcome.open);
    for (const wake of this.#awaitingLink.splice(0)) wake();
  }

  #lost(): void {
    this.#cancelGiveUp = this.#platform.clock.after(limits.returnMs, () => this.runs.giveUp());
    for (const settle of this.#asks.values()) settle(new StreamLost('The connection dropped.'));
    this.#host.lost();
  }

  #sendTools(): void {
    const names = [...this.#changedTools];
    this.#changedTools.clear();
    for (let at = 0; at < names.length; at += toolsPerMessage) {
      const some = names.slice(at, at + toolsPerMessage);
      const { tools } = this.#host;
      const set = some.flatMap((name) => tools.get(name)?.descriptor ?? []);
      this.tell({ t: 'tools', set, remove: some.filter((name) => !tools.has(name)) });
    }
  }

  #hear(message: ToTab): void {
    switch (message.t) {
      case 'call':
        this.runs.call(message);
        break;
      case 'cancel':
        this.runs.release(message.id);
        break;
      case 'ack':
        for (const id of message.ids) this.runs.release(id);
        break;
      case 'ping':
        this.tell({ t: 'pong' });
        this.#host.pinged();
        break;
      case 'file':
      case 'grant':
        this.#asks.get(message.ask)?.(message);
        break;
      case 'declined':
        this.#asks.get(message.ask)?.(
          new Failure(isErrorCode(message.code) ? message.code : 'file-failed', message.detail),
        );
        break;
      case 'end':
        this.#host.ended();
        break;
    }
  }
}
