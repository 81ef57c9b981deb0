// Seals and opens the records of one pipe, strictly in order. The nonce is the record's number and is
// never sent, so a record that is dropped, repeated, moved or altered fails its tag and ends the pipe.
import { type Bytes, readUint32, writeUint32 } from './bytes.ts';
import type { Keys } from './handshake.ts';
import type { Pipe } from './pipe.ts';

const headerBytes = 5;
const noBody = new Uint8Array();
/** Where each record is put together. One serves all pipes, since a cipher has read it by the time it returns. */
let draft = new Uint8Array();

export interface RecordListener {
  record(kind: number, value: number, body: Uint8Array): void;
  closed(): void;
}

/** One direction: counts records, and uses each outcome in turn even when the cipher answers out of turn. */
class Lane<Outcome> {
  readonly #use: (outcome: Outcome) => void;
  readonly #fail: () => void;
  #count = 0;
  idle: Promise<void> = Promise.resolve();

  constructor(use: (outcome: Outcome) => void, fail: () => void) {
    this.#use = use;
    this.#fail = fail;
  }

  push(work: (nonce: Bytes) => Outcome | Promise<Outcome>): void {
    const nonce = new Uint8Array(12);
    writeUint32(nonce, 4, Math.floor(this.#count / 2 ** 32));
    writeUint32(nonce, 8, this.#count++);
    try {
      const outcome = work(nonce);
      if (outcome instanceof Promise) {
        // A failure waits its turn too, so that the good records before it still arrive.
        outcome.catch(() => {});
        this.idle = this.idle
          .then(() => outcome)
          .then(this.#use)
          .catch(this.#fail);
      } else {
        this.#use(outcome);
      }
    } catch {
      this.#fail();
    }
  }
}

export class Records {
  readonly #pipe: Pipe;
  readonly #keys: Keys;
  readonly #outgoing: Lane<Uint8Array[]>;

  constructor(pipe: Pipe, keys: Keys) {
    this.#pipe = pipe;
    this.#keys = keys;
    this.#outgoing = new Lane(
      (pieces) => pipe.send(pieces),
      () => pipe.close(),
    );
  }

  listen(listener: RecordListener): void {
    let intact = true;
    const incoming = new Lane<Uint8Array>(
      (plain) => intact && listener.record(plain[0] ?? -1, readUint32(plain, 1), plain.subarray(headerBytes)),
      () => {
        intact = false;
        this.#pipe.close();
      },
    );
    this.#pipe.listen({
      frame: (sealed) => incoming.push((nonce) => this.#keys.receiving.open(nonce, sealed)),
      // A goodbye may still be in the cipher when the pipe closes behind it.
      closed: () => void incoming.idle.then(() => listener.closed()),
    });
  }

  send(kind: number, value: number, body: Uint8Array = noBody): void {
    const length = headerBytes + body.length;
    if (draft.length < length) draft = new Uint8Array(length);
    const plain = draft.subarray(0, length);
    plain[0] = kind;
    writeUint32(plain, 1, value);
    plain.set(body, headerBytes);
    this.#outgoing.push((nonce) => this.#keys.sending.seal(nonce, plain));
  }

  /** Resolves when all that was sent has been handed to the pipe. */
  sent(): Promise<void> {
    return this.#outgoing.idle;
  }
}
