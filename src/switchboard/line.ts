// A tab's or a bridge's end of its socket to a switchboard: offers, and the pipes that share the socket.
import { readUint32, writeUint32 } from '../protocol/bytes.ts';
import type { Cancel, Clock } from '../protocol/clock.ts';
import { fromSwitchboard, type Offer, parse, type ToSwitchboard } from '../protocol/messages.ts';
import { Pipe } from '../protocol/pipe.ts';
import { type Frame, pipeNumberBytes, type Receiver, type Socket } from './socket.ts';

/** `silent` means that the switchboard missed a beat: it is suspended, or the network is gone. */
export type LineEnd = 'closed' | 'silent';

export interface LineListener {
  /** To a tab: the sessions that it may see now. */
  offers?(offers: Offer[]): void;
  /** To a bridge: a tab has opened a pipe. */
  opened?(pipe: Pipe, origin: string): void;
  ended(how: LineEnd): void;
}

export class Line implements Receiver {
  readonly #socket: Socket;
  readonly #clock: Clock;
  readonly #listener: LineListener;
  readonly #pipes = new Map<number, Pipe>();
  #lastPipe = 0;
  #open = true;
  #cancelWatch: Cancel | undefined;

  constructor(socket: Socket, clock: Clock, listener: LineListener) {
    this.#socket = socket;
    this.#clock = clock;
    this.#listener = listener;
  }

  offer(offer: Offer): void {
    this.#say({ t: 'offer', offer });
  }

  open(session: string): Pipe {
    const number = ++this.#lastPipe;
    const pipe = this.#pipe(number);
    if (this.#open) this.#say({ t: 'open', pipe: number, session });
    else pipe.close();
    return pipe;
  }

  frame(frame: Frame): void {
    if (!this.#open) return;
    if (typeof frame !== 'string') {
      this.#pipes.get(readUint32(frame, 0))?.deliver(frame.subarray(pipeNumberBytes));
      return;
    }
    // A hub may be newer than its parties, so a message that is not understood is passed over.
    const message = parse(fromSwitchboard, frame);
    switch (message?.t) {
      case 'offers':
        this.#listener.offers?.(message.offers);
        break;
      case 'opened':
        this.#listener.opened?.(this.#pipe(message.pipe), message.origin);
        break;
      case 'close': {
        const pipe = this.#pipes.get(message.pipe);
        this.#pipes.delete(message.pipe);
        pipe?.close();
        break;
      }
      case 'beat':
        this.#cancelWatch?.();
        this.#cancelWatch = this.#clock.after(message.within, () => this.closed('silent'));
        break;
    }
  }

  /** Ends the line, whether the socket has closed already or not. */
  closed(how: LineEnd = 'closed'): void {
    if (!this.#open) return;
    this.#open = false;
    this.#cancelWatch?.();
    this.#socket.close();
    this.#listener.ended(how);
    for (const pipe of this.#pipes.values()) pipe.close();
  }

  #say(message: ToSwitchboard): void {
    if (this.#open) this.#socket.send(JSON.stringify(message));
  }

  #pipe(number: number): Pipe {
    const pipe = new Pipe({
      send: (pieces) => {
        const frame = new Uint8Array(pieces.reduce((sum, piece) => sum + piece.length, pipeNumberBytes));
        writeUint32(frame, 0, number);
        let at = pipeNumberBytes;
        for (const piece of pieces) {
          frame.set(piece, at);
          at += piece.length;
        }
        if (this.#open) this.#socket.send(frame);
      },
      close: () => this.#pipes.delete(number) && this.#say({ t: 'close', pipe: number }),
    });
    this.#pipes.set(number, pipe);
    return pipe;
  }
}
