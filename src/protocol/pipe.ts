import type { Bytes } from './bytes.ts';

export interface PipeListener {
  frame(bytes: Bytes): void;
  closed(): void;
}

/** A handshake is at most one frame ahead of its reader, plus the first sealed records. */
const unreadFrames = 8;

/** An ordered run of frames between one tab and one bridge, through a switchboard. */
export class Pipe {
  readonly #wire: { send(pieces: Uint8Array[]): void; close(): void };
  readonly #unread: Bytes[] = [];
  #listener: PipeListener | undefined;
  #open = true;

  constructor(wire: { send(pieces: Uint8Array[]): void; close(): void }) {
    this.#wire = wire;
  }

  /** Sends the pieces as one frame. Does nothing once the pipe is closed. */
  send(pieces: Uint8Array[]): void {
    if (this.#open) this.#wire.send(pieces);
  }

  /** The next frame. Rejects when the pipe closes first. */
  read(): Promise<Bytes> {
    return new Promise((resolve, reject) => {
      const early = this.#unread.shift();
      if (early) return resolve(early);
      this.listen({
        frame: (bytes) => {
          this.#listener = undefined;
          resolve(bytes);
        },
        closed: () => reject(new Error('The pipe closed.')),
      });
    });
  }

  /** Hands all frames to `listener` from now on, starting with those that came early. */
  listen(listener: PipeListener): void {
    this.#listener = listener;
    const wasOpen = this.#open;
    for (const frame of this.#unread.splice(0)) listener.frame(frame);
    if (!wasOpen) listener.closed();
  }

  /** For the line that carries this pipe. */
  deliver(frame: Bytes): void {
    if (this.#listener) this.#listener.frame(frame);
    else if (this.#unread.push(frame) > unreadFrames) this.close();
  }

  close(): void {
    if (!this.#open) return;
    this.#open = false;
    this.#wire.close();
    this.#listener?.closed();
  }
}
