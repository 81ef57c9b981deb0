import type { Bytes } from '../protocol/bytes.ts';
import { limits } from '../protocol/limits.ts';
import type { Frame, Receiver, Socket } from './socket.ts';

/** The part of the `ws` package's WebSocket that is used here. */
export interface NodeWebSocket {
  readonly bufferedAmount: number;
  send(data: Frame, left?: () => void): void;
  terminate(): void;
  close(): void;
  on(event: 'message', listener: (data: Bytes, isBinary: boolean) => void): unknown;
  on(event: 'close' | 'error', listener: () => void): unknown;
}

/** For `ws` clients and servers. Sealed frames do not compress. */
export const webSocketOptions = {
  maxPayload: limits.frameBytes,
  perMessageDeflate: false,
  closeTimeout: 1000,
};

/** Roughly what Node spends on remembering one frame that waits, whatever its length. */
const waitingFrameBytes = 512;

/** A small frame is a view of all that was read with it, which it would keep in memory while it waits. */
const detached = (frame: Frame): Frame =>
  typeof frame !== 'string' && 2 * frame.length < frame.buffer.byteLength ? new Uint8Array(frame) : frame;

/** Hands an open `ws` socket to a switchboard or a line, and returns what `connect` made. */
export function adopt<Made extends Receiver>(
  webSocket: NodeWebSocket,
  connect: (socket: Socket) => Made,
): Made {
  let waiting = 0;
  const left = () => waiting--;
  const receiver = connect({
    send(frame) {
      if (webSocket.bufferedAmount === 0) return webSocket.send(frame);
      waiting++;
      webSocket.send(detached(frame), left);
    },
    // A goodbye that is still queued gets out, and `closeTimeout` deals with a peer that reads nothing.
    close: () => webSocket.close(),
    queued: () => webSocket.bufferedAmount + waiting * waitingFrameBytes,
  });
  webSocket.on('message', (data, isBinary) => receiver.frame(isBinary ? data : data.toString()));
  webSocket.on('close', () => receiver.closed());
  webSocket.on('error', () => webSocket.terminate());
  return receiver;
}
