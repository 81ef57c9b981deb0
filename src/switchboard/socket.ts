// The little that a switchboard and its parties need of a socket. Text frames are control messages.
// A binary frame is a pipe's number in four bytes, then bytes that only the pipe's two ends understand.
import type { Bytes } from '../protocol/bytes.ts';

export type Frame = string | Bytes;

export const pipeNumberBytes = 4;

export interface Socket {
  /** Takes the frame over: the caller does not touch it again. */
  send(frame: Frame): void;
  close(): void;
  /** Bytes that were sent and have not left yet. */
  queued(): number;
}

/** Whoever owns the socket reports to this. Calling `closed` twice is harmless. */
export interface Receiver {
  frame(frame: Frame): void;
  closed(): void;
}

/** Joins two parties in one process, as if by a socket. Returns what `near` made. */
export function plug<Near extends Receiver>(
  near: (socket: Socket) => Near,
  far: (socket: Socket) => Receiver,
): Near {
  let open = true;
  const ends: Receiver[] = [];
  const early: (() => void)[] = [];
  const whenJoined = (action: () => void) => (ends.length === 2 ? action() : early.push(action));
  const towards = (end: number): Socket => ({
    send: (frame) => whenJoined(() => open && ends[end]?.frame(frame)),
    close: () =>
      whenJoined(() => {
        if (!open) return;
        open = false;
        for (const each of ends) each.closed();
      }),
    queued: () => 0,
  });
  const made = near(towards(1));
  ends.push(made, far(towards(0)));
  for (const action of early) action();
  return made;
}
