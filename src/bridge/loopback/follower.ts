import { WebSocket } from 'ws';
import type { Clock } from '../../protocol/clock.ts';
import { Line, type LineListener } from '../../switchboard/line.ts';
import { adopt, webSocketOptions } from '../../switchboard/websocket.ts';
import { type Credentials, checkHub } from './vouch.ts';

/** A hub answers in milliseconds, but one that has just started on a busy computer may take a second or two. */
const patienceMs = 3000;

/** `vanished` means that the port's holder was going away as we knocked, so the port may be free now. */
export type NoHub = 'vanished' | 'stranger';

/** Joins the hub of another bridge, if that is what holds the port. */
export function follow(
  credentials: Credentials,
  origins: string[],
  clock: Clock,
  listener: LineListener,
): Promise<Line | NoHub> {
  return new Promise((resolve) => {
    const socket = new WebSocket(`ws://127.0.0.1:${credentials.port}/bridge`, webSocketOptions);
    const giveUp = (why: NoHub) => {
      cancelDeadline();
      resolve(why);
      socket.terminate();
    };
    const cancelDeadline = clock.after(patienceMs, () => giveUp('stranger'));
    socket.on('error', ({ code }: NodeJS.ErrnoException) => {
      giveUp(code === 'ECONNREFUSED' || code === 'ECONNRESET' || code === 'EPIPE' ? 'vanished' : 'stranger');
    });
    socket.on('close', () => giveUp('stranger'));
    socket.on('open', () => {
      checkHub(socket, credentials, origins, () => {
        cancelDeadline();
        resolve(adopt(socket, (hub) => new Line(hub, clock, listener)));
      });
    });
  });
}
