// One proven pipe to a tab: checks what the tab says, and notices when it stops saying anything.
import type { Channel } from '../../protocol/channel.ts';
import type { Cancel, Clock } from '../../protocol/clock.ts';
import { tooDeep } from '../../protocol/depth.ts';
import { limits } from '../../protocol/limits.ts';
import {
  type Path,
  type Tagged,
  type ToBridge,
  type ToolDescriptor,
  type ToTab,
  toBridge,
  toolDescriptor,
} from '../../protocol/messages.ts';
import { nameProblem } from '../../protocol/tools.ts';
import { log } from '../log.ts';

/** How soon a page with a call outstanding is asked whether it still runs. */
const hurryMs = 1000;
/** Acknowledgements wait this long for company, so that a run of calls costs no extra records. */
const ackDelayMs = 50;

export type TabMessage = Exclude<ToBridge, { t: 'pong' }>;

export interface LinkListener {
  message(message: TabMessage): void;
  /** Whether any call waits for this tab. */
  busy(): boolean;
  closed(): void;
}

export class TabLink {
  readonly channel: Channel<ToTab>;
  readonly path: Path;
  readonly tools = new Map<string, ToolDescriptor>();
  readonly #clock: Clock;
  readonly #listener: LinkListener;
  #pulse: { is: 'resting' | 'hurried' | 'asking' | 'stopped'; cancel?: Cancel } = { is: 'resting' };
  #acks: number[] = [];
  #cancelAck: Cancel | undefined;

  constructor(channel: Channel<ToTab>, path: Path, clock: Clock, listener: LinkListener) {
    this.channel = channel;
    this.path = path;
    this.#clock = clock;
    this.#listener = listener;
  }

  get open(): boolean {
    return this.#pulse.is !== 'stopped';
  }

  start(): void {
    this.#rest();
    this.channel.listen({ message: (raw) => this.#take(raw), closed: () => this.close() });
  }

  sendCall(call: Tagged<ToTab, 'call'>): void {
    this.channel.send(call);
    if (this.#pulse.is === 'resting') this.#askAfter('hurried', hurryMs);
  }

  /** Lets the tab forget a result. */
  ack(id: number, atOnce = false): void {
    if (!this.open) return;
    this.#acks.push(id);
    if (atOnce) this.#sendAcks();
    else this.#cancelAck ??= this.#clock.after(ackDelayMs, () => this.#sendAcks());
  }

  close(): void {
    if (!this.open) return;
    this.#pulse.cancel?.();
    this.#pulse = { is: 'stopped' };
    this.#cancelAck?.();
    void this.channel.close();
    this.#listener.closed();
  }

  #take(raw: unknown): void {
    const { data: message } = toBridge.safeParse(raw);
    if (!message) {
      log('A tab sent a message that this bridge does not understand. Update Tabwire in the app and here.');
      const { t, id } = Object(raw);
      const detail = 'It ran, but its answer was malformed.';
      if (t === 'result' || t === 'failed')
        this.#listener.message({ t: 'failed', id, code: 'tool-failed', detail });
    } else if (message.t === 'pong') {
      this.#rest();
    } else {
      if (message.t === 'tools') this.#changeTools(message);
      this.#listener.message(message);
    }
  }

  #changeTools({ set, remove }: Tagged<ToBridge, 'tools'>): void {
    for (const name of remove) this.tools.delete(name);
    for (const raw of set) {
      const { data: tool } = toolDescriptor.safeParse(raw);
      const problem =
        (!tool && 'its definition is malformed') ||
        nameProblem(tool?.name) ||
        (tooDeep(raw) && `it nests more than ${limits.depth} deep`) ||
        (this.tools.size >= limits.tools &&
          !this.tools.has(Object(raw).name) &&
          'the tab has too many tools');
      if (problem) log(`Left out the tool ${JSON.stringify(Object(raw).name)}: ${problem}.`);
      else if (tool) this.tools.set(tool.name, tool);
    }
  }

  #sendAcks(): void {
    this.#cancelAck?.();
    this.#cancelAck = undefined;
    this.channel.send({ t: 'ack', ids: this.#acks });
    this.#acks = [];
  }

  #rest(): void {
    if (this.#listener.busy()) this.#askAfter('hurried', hurryMs);
    else this.#askAfter('resting', limits.heartbeatMs);
  }

  #askAfter(is: 'resting' | 'hurried', ms: number): void {
    this.#pulse.cancel?.();
    this.#pulse = { is, cancel: this.#clock.after(ms, () => this.#ask()) };
  }

  /** A frozen page's browser still answers WebSocket pings, so only a sealed record counts. */
  #ask(): void {
    const before = this.channel.received;
    this.channel.send({ t: 'ping' });
    const judge = () => (this.channel.received === before ? this.close() : this.#rest());
    this.#pulse = { is: 'asking', cancel: this.#clock.after(limits.answerMs, judge) };
  }
}
