// The sealed channel: ordered JSON messages, and byte streams that flow between them.
// Both are paced by credit, so neither end nor the switchboard between them queues without bound.
import { concatBytes } from '@noble/hashes/utils.js';
import { decode, encode } from './bytes.ts';
import type { Clock } from './clock.ts';
import { Failure } from './failure.ts';
import type { Keys } from './handshake.ts';
import { limits } from './limits.ts';
import type { Pipe } from './pipe.ts';
import { Records } from './records.ts';

/** What a record holds. Its header's number is the stream, or for `credit` the bytes returned. */
const kinds = { batch: 0, batchPart: 1, chunk: 2, end: 3, broken: 4, stop: 5, credit: 6 } as const;

/** Messages may overdraw the streams' window, so a slow disk never holds up a small call. */
const messageWindow = 2 * limits.windowBytes;
const creditStep = limits.chunkBytes / 2;

export interface ChannelListener {
  /** Parsed JSON, not yet checked against any schema. */
  message(message: unknown): void;
  closed(): void;
}

export type Source = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

interface Sink {
  write(chunk: Uint8Array): unknown;
  /** The writes so far, one after the other. */
  written: Promise<unknown>;
  resolve(): void;
  reject(error: unknown): void;
}

/** A stream was cut off with its pipe, or given up by its sender. */
export class StreamLost extends Error {}

function* chunksOf(bytes: Uint8Array): Generator<Uint8Array> {
  for (let at = 0; at < bytes.length; at += limits.chunkBytes)
    yield bytes.subarray(at, at + limits.chunkBytes);
}

export class Channel<Outgoing> {
  readonly #pipe: Pipe;
  readonly #records: Records;
  readonly #clock: Clock;
  #open = true;
  /** Records taken so far. It moves only while the other end's code runs. */
  received = 0;

  #batch: string[] = [];
  #batchLength = 0;
  readonly #queued: { kind: number; body: Uint8Array }[] = [];
  #unacknowledged = 0;
  #lastStream = 0;
  readonly #pouring = new Set<number>();
  readonly #waitingForCredit: (() => void)[] = [];

  #parts: Uint8Array[] = [];
  readonly #sinks = new Map<number, Sink>();
  #held = 0;
  #owed = 0;

  constructor(pipe: Pipe, keys: Keys, clock: Clock) {
    this.#pipe = pipe;
    this.#records = new Records(pipe, keys);
    this.#clock = clock;
  }

  listen(listener: ChannelListener): void {
    this.#records.listen({
      record: (kind, value, body) => this.#open && this.#take(kind, value, body, listener),
      closed: () => {
        this.#shut();
        listener.closed();
      },
    });
  }

  /** Queues a message. Those of one tick share a record. Throws if it is not JSON, or too large. */
  send(message: Outgoing): void {
    const json = JSON.stringify(message);
    // UTF-8 takes at most three bytes for each UTF-16 unit.
    if (json.length * 3 > limits.messageBytes)
      throw new Failure('too-large', 'It does not fit in one message.');
    if (!this.#open) return;
    if (this.#batchLength + json.length > limits.chunkBytes) this.#flush();
    this.#batchLength += json.length;
    if (this.#batch.push(json) === 1) this.#flushWhenQuiet();
  }

  /** Starts sending bytes. Name the returned stream in a message in this same tick: messages go first. */
  pour(source: Source): number {
    const stream = ++this.#lastStream;
    this.#pouring.add(stream);
    void this.#pour(stream, source);
    return stream;
  }

  /** Takes a stream. Call it while handling the message that names the stream, or the stream is refused. */
  collect(stream: number, write: (chunk: Uint8Array) => unknown): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#sinks.set(stream, { write, written: Promise.resolve(), resolve, reject });
    });
  }

  /** Gives up on a stream that is being collected. */
  refuse(stream: number, reason: unknown): void {
    this.#sinks.get(stream)?.reject(reason);
    this.#sinks.delete(stream);
    this.#records.send(kinds.stop, stream);
  }

  /** Sends what is queued, then closes. Nothing more is delivered, except `closed`. */
  async close(): Promise<void> {
    this.#flush();
    this.#shut();
    await this.#records.sent();
    this.#pipe.close();
  }

  /** Calls that take turns finish one after the other, and their answers should still share a record. */
  #flushWhenQuiet(): void {
    const before = this.#batch.length;
    this.#clock.soon(() => (this.#batch.length > before ? this.#flushWhenQuiet() : this.#flush()));
  }

  #flush(): void {
    if (this.#batch.length > 0) {
      const chunks = [...chunksOf(encode(`[${this.#batch.join()}]`))];
      const last = chunks.at(-1);
      for (const body of chunks)
        this.#queued.push({ kind: body === last ? kinds.batch : kinds.batchPart, body });
      this.#batch = [];
      this.#batchLength = 0;
    }
    while (this.#unacknowledged < messageWindow) {
      const next = this.#queued.shift();
      if (!next) return;
      this.#spend(next.kind, 0, next.body);
    }
  }

  #spend(kind: number, stream: number, body?: Uint8Array): void {
    this.#unacknowledged += body?.length ?? 0;
    this.#records.send(kind, stream, body);
  }

  async #pour(stream: number, source: Source): Promise<void> {
    const emit = async (kind: number, body?: Uint8Array): Promise<boolean> => {
      this.#flush();
      while (this.#open && (this.#queued.length > 0 || this.#unacknowledged >= limits.windowBytes)) {
        await new Promise<void>((resolve) => this.#waitingForCredit.push(resolve));
      }
      const wanted = this.#open && this.#pouring.has(stream);
      if (wanted) this.#spend(kind, stream, body);
      return wanted;
    };
    try {
      for await (const piece of source) {
        for (const chunk of chunksOf(piece)) if (!(await emit(kinds.chunk, chunk))) return;
      }
      await emit(kinds.end);
    } catch {
      await emit(kinds.broken);
    } finally {
      this.#pouring.delete(stream);
    }
  }

  /** Throwing here ends the pipe. */
  #take(kind: number, value: number, body: Uint8Array, listener: ChannelListener): void {
    this.received++;
    this.#held += body.length;
    if (this.#held > messageWindow + limits.chunkBytes) throw new Error('The sender ignored its window.');
    switch (kind) {
      case kinds.batchPart:
        if (this.#parts.push(body) * limits.chunkBytes > limits.messageBytes) throw new Error('Too large.');
        this.#release(body.length);
        break;
      case kinds.batch: {
        const whole = this.#parts.length > 0 ? concatBytes(...this.#parts.splice(0), body) : body;
        this.#release(body.length);
        for (const message of JSON.parse(decode(whole))) if (this.#open) listener.message(message);
        break;
      }
      case kinds.chunk:
        this.#write(value, body);
        break;
      case kinds.end:
      case kinds.broken: {
        const sink = this.#sinks.get(value);
        this.#sinks.delete(value);
        if (kind === kinds.end) sink?.written.then(sink.resolve, sink.reject);
        else sink?.reject(new StreamLost('The sender could not read all of it.'));
        break;
      }
      case kinds.stop:
        this.#pouring.delete(value);
        break;
      case kinds.credit:
        this.#unacknowledged -= value;
        this.#flush();
        for (const wake of this.#waitingForCredit.splice(0)) wake();
        break;
      default:
        throw new Error('Unknown kind of record.');
    }
  }

  #write(stream: number, chunk: Uint8Array): void {
    const sink = this.#sinks.get(stream);
    if (!sink) {
      this.refuse(stream, undefined);
      this.#release(chunk.length);
      return;
    }
    sink.written = sink.written.then(() => sink.write(chunk));
    sink.written.catch((error) => this.refuse(stream, error)).then(() => this.#release(chunk.length));
  }

  #release(bytes: number): void {
    this.#owed += bytes;
    if (this.#owed < creditStep) return;
    const credit = this.#owed;
    this.#held -= credit;
    this.#owed = 0;
    this.#records.send(kinds.credit, credit);
  }

  #shut(): void {
    this.#open = false;
    for (const sink of this.#sinks.values()) sink.reject(new StreamLost('The connection dropped.'));
    this.#sinks.clear();
    this.#parts = [];
    this.#queued.length = 0;
    for (const wake of this.#waitingForCredit.splice(0)) wake();
  }
}
