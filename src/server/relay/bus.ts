// One unbroken connection to Redis, under a node name of its own. Redis loses a published message only when
// a connection breaks. That ends the bus, and so its name: no pipe can carry on with a frame missing.
import type { Redis } from 'ioredis';
import * as z from 'zod/mini';
import { type Bytes, randomId } from '../../protocol/bytes.ts';
import type { Cancel } from '../../protocol/clock.ts';
import { limits } from '../../protocol/limits.ts';
import { id, offer, parse } from '../../protocol/messages.ts';
import type { Config } from '../config.ts';

const account = z.string();
const busMessage = z.discriminatedUnion('t', [
  // To every node.
  z.object({ t: z.literal('beat') }),
  z.object({ t: z.literal('bye') }),
  // To the nodes on which an account has sockets.
  z.object({ t: z.literal('who'), account }),
  z.object({ t: z.literal('offer'), account, offer, dial: z.int() }),
  z.object({ t: z.literal('withdraw'), account, session: id, dial: z.int() }),
  // To one node. `sync` asks it to repeat all of its offers.
  z.object({ t: z.literal('sync') }),
  z.object({ t: z.literal('open'), link: id, account, session: id, origin: z.string() }),
  z.object({ t: z.literal('frame'), link: id }),
  z.object({ t: z.literal('close'), link: id }),
]);
export type BusMessage = z.infer<typeof busMessage>;

export type Address = 'all' | `node:${string}` | `account:${string}`;

export interface BusListener {
  message(from: string, message: BusMessage, payload: Bytes): void;
  lost(node: string): void;
  ended(reason: string): void;
}

/** On the wire: the sender's name, a line of JSON, then any payload. */
const nameLength = randomId().length;

export class Bus {
  readonly #name = randomId();
  readonly #config: Config;
  readonly #prefix: string;
  readonly #publisher: Redis;
  readonly #subscriber: Redis;
  readonly #listener: BusListener;
  /** Beats missed, by node. Counting beats rather than time means that our own stall kills nobody. */
  readonly #missed = new Map([[this.#name, 0]]);
  #cancelBeat: Cancel | undefined;
  #open = true;

  constructor(connection: () => Redis, config: Config, listener: BusListener) {
    this.#config = config;
    this.#prefix = `tabwire:1:${config.site.href}:`;
    this.#listener = listener;
    this.#publisher = connection();
    this.#subscriber = connection();
    for (const redis of [this.#publisher, this.#subscriber]) {
      redis.on('error', this.#fail).on('close', () => this.#end('the connection closed'));
    }
    this.#subscriber.on('messageBuffer', (_channel, data) => this.#receive(data as Buffer<ArrayBuffer>));
  }

  get peers(): number {
    return this.#missed.size - 1;
  }

  /** True while Redis is too far behind to be given more frames. */
  get congested(): boolean {
    return this.#publisher.stream.writableLength > limits.relayQueueBytes;
  }

  /** Resolves with whether it is connected. Nothing else may be called before that. */
  async connect(): Promise<boolean> {
    const cancel = this.#config.clock.after(limits.requestMs, () => this.#end('it did not answer'));
    await Promise.all([this.#publisher.connect(), this.#subscriber.connect()]).catch(this.#fail);
    cancel();
    return this.#open;
  }

  /** Other nodes hear of this one only once it listens to all that they may send. */
  async start(addresses: Address[]): Promise<void> {
    this.#scheduleBeat();
    await this.subscribe([...addresses, `node:${this.#name}`, 'all']);
    this.publish('all', { t: 'beat' });
  }

  async subscribe(addresses: Address[]): Promise<void> {
    // Given as one array, since an argument each would overflow the stack.
    const channels = addresses.map((address) => this.#prefix + address);
    await this.#subscriber.call('subscribe', channels).catch(this.#fail);
  }

  unsubscribe(address: Address): void {
    this.#subscriber.unsubscribe(this.#prefix + address).catch(this.#fail);
  }

  publish(to: Address, message: BusMessage, payload: Uint8Array = new Uint8Array()): void {
    if (!this.#open) return;
    const data = Buffer.concat([Buffer.from(`${this.#name}${JSON.stringify(message)}\n`), payload]);
    this.#publisher.publish(this.#prefix + to, data).then((receivers) => {
      if (receivers === 0 && to.startsWith('node:')) this.#lose(to.slice('node:'.length));
    }, this.#fail);
  }

  close(): void {
    this.#end('the server is stopping');
  }

  #receive(data: Buffer<ArrayBuffer>): void {
    const end = data.indexOf('\n');
    const from = data.toString('latin1', 0, nameLength);
    const message = parse(busMessage, data.toString('utf8', nameLength, end));
    if (!message || !this.#open) return;
    if (message.t === 'bye') {
      this.#lose(from);
      return;
    }
    if (!this.#missed.has(from)) this.publish(`node:${from}`, { t: 'sync' });
    this.#missed.set(from, 0);
    if (from !== this.#name) this.#listener.message(from, message, data.subarray(end + 1));
  }

  #scheduleBeat(): void {
    this.#cancelBeat = this.#config.clock.after(limits.nodeBeatMs, () => {
      this.#scheduleBeat();
      this.publish('all', { t: 'beat' });
      for (const [node, missed] of this.#missed) {
        if (missed < limits.nodeBeats) this.#missed.set(node, missed + 1);
        else this.#lose(node);
      }
    });
  }

  #lose(node: string): void {
    // A node hears its own beats too, unless its connection has died without closing.
    if (node === this.#name) this.#end('it stopped answering');
    else if (this.#missed.delete(node)) this.#listener.lost(node);
  }

  readonly #fail = (error: Error) => this.#end(error.message);

  #end(reason: string): void {
    if (!this.#open) return;
    if (this.#publisher.status === 'ready') this.publish('all', { t: 'bye' });
    this.#open = false;
    this.#cancelBeat?.();
    this.#publisher.disconnect();
    this.#subscriber.disconnect();
    for (const node of this.#missed.keys()) if (node !== this.#name) this.#lose(node);
    this.#listener.ended(reason);
  }
}
