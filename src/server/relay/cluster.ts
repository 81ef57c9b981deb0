// Joins this node's rooms to those of other nodes, through Redis. While Redis is away, a tab and a bridge
// on one node carry on, and the rest find each other again when it is back.
import type { Redis } from 'ioredis';
import { type Bytes, randomId } from '../../protocol/bytes.ts';
import type { Cancel } from '../../protocol/clock.ts';
import { limits } from '../../protocol/limits.ts';
import type { Pipe } from '../../protocol/pipe.ts';
import type { Switchboard } from '../../switchboard/switchboard.ts';
import type { Config } from '../config.ts';
import { importRedis } from '../peer.ts';
import { type Address, Bus, type BusMessage } from './bus.ts';
import { Presence, type PresenceContext } from './presence.ts';

export class Cluster {
  readonly #config: Config;
  readonly #connection: () => Redis;
  readonly #presences = new Map<string, Presence>();
  /** This node's ends of the pipes that cross to another. */
  readonly #links = new Map<string, { node: string; pipe: Pipe }>();
  readonly #context: PresenceContext;
  #state: { is: 'connecting' | 'up'; bus: Bus } | { is: 'waiting'; cancel: Cancel } | { is: 'stopped' } = {
    is: 'stopped',
  };
  #reported = false;

  /** Resolves after the first attempt. An app must be able to start while its Redis is down. */
  static async start(url: string, config: Config): Promise<Cluster> {
    if (!/^rediss?:\/\//.test(url)) {
      throw new TypeError('Tabwire cannot use the option "redis": give a redis:// or rediss:// URL.');
    }
    const { Redis } = await importRedis();
    // The driver must neither reconnect nor resend, since that would hide a gap.
    const options = { lazyConnect: true, retryStrategy: () => null, enableOfflineQueue: false };
    const cluster = new Cluster(config, () => new Redis(url, options));
    await cluster.#connect();
    return cluster;
  }

  private constructor(config: Config, connection: () => Redis) {
    this.#config = config;
    this.#connection = connection;
    this.#context = {
      clock: config.clock,
      publish: (to, message) => this.#bus?.publish(to, message),
      carry: (pipe, node, target) => {
        const link = randomId();
        this.#bus?.publish(`node:${node}`, { t: 'open', link, ...target });
        this.#link(link, node, pipe);
      },
    };
  }

  get connected(): boolean {
    return this.#state.is === 'up';
  }

  get peers(): number {
    return this.#bus?.peers ?? 0;
  }

  join(account: string, board: Switchboard): Presence {
    const presence = new Presence(account, board, this.#context);
    this.#presences.set(account, presence);
    void this.#bus?.subscribe([`account:${account}`]).then(() => presence.ask());
    return presence;
  }

  leave(account: string): void {
    this.#presences.get(account)?.forget();
    this.#presences.delete(account);
    this.#bus?.unsubscribe(`account:${account}`);
  }

  close(): void {
    const state = this.#state;
    this.#state = { is: 'stopped' };
    if (state.is === 'waiting') state.cancel();
    else if (state.is !== 'stopped') state.bus.close();
  }

  get #bus(): Bus | undefined {
    return this.#state.is === 'up' ? this.#state.bus : undefined;
  }

  async #connect(): Promise<void> {
    const bus = new Bus(this.#connection, this.#config, {
      message: (from, message, payload) => this.#receive(from, message, payload),
      lost: (node) => this.#lose(node),
      ended: (reason) => this.#retry(reason),
    });
    this.#state = { is: 'connecting', bus };
    if (!(await bus.connect())) return;
    this.#state = { is: 'up', bus };
    await bus.start(Array.from(this.#presences.keys(), (account): Address => `account:${account}`));
    if (!this.connected) return;
    this.#reported = false;
    this.#config.emit({ type: 'redis-connected' });
  }

  #retry(reason: string): void {
    if (this.#state.is === 'stopped') return;
    const cancel = this.#config.clock.after(limits.nodeBeatMs / 4, () => this.#connect());
    this.#state = { is: 'waiting', cancel };
    if (!this.#reported) this.#config.emit({ type: 'error', during: 'redis', message: reason });
    this.#reported = true;
  }

  #lose(node: string): void {
    for (const presence of this.#presences.values()) presence.forget(node);
    for (const link of this.#links.values()) if (link.node === node) link.pipe.close();
  }

  #receive(from: string, message: BusMessage, payload: Bytes): void {
    const presence = 'account' in message ? this.#presences.get(message.account) : undefined;
    switch (message.t) {
      case 'frame':
        this.#links.get(message.link)?.pipe.send([payload]);
        break;
      case 'open': {
        const opened = presence?.open(message.session, message.origin);
        if (opened) this.#link(message.link, from, opened.pipe, () => opened.line.closed());
        else this.#bus?.publish(`node:${from}`, { t: 'close', link: message.link });
        break;
      }
      case 'close': {
        const link = this.#links.get(message.link);
        this.#links.delete(message.link);
        link?.pipe.close();
        break;
      }
      case 'offer':
        presence?.offered(from, message.offer, message.dial);
        break;
      case 'withdraw':
        presence?.withdrawn(message.session, message.dial);
        break;
      case 'who':
        presence?.repeatOffers();
        break;
      case 'sync':
        for (const each of this.#presences.values()) each.repeatOffers();
        break;
    }
  }

  #link(link: string, node: string, pipe: Pipe, closed?: () => void): void {
    this.#links.set(link, { node, pipe });
    pipe.listen({
      frame: (bytes) => {
        if (!this.#bus || this.#bus.congested) pipe.close();
        else this.#bus.publish(`node:${node}`, { t: 'frame', link }, bytes);
      },
      closed: () => {
        if (this.#links.delete(link)) this.#bus?.publish(`node:${node}`, { t: 'close', link });
        closed?.();
      },
    });
  }
}
