import type { Bytes } from '../protocol/bytes.ts';
import { limits } from '../protocol/limits.ts';
import type { Frame, Receiver, Socket } from './socket.ts';

/** The part of the `ws` package's WebSocket that is used here. */
export interface NodeWebSocket {
  readonly bufferedAmount: number;
  send(data: Frame): void;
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

/** Hands an open `ws` socket to a switchboard or a line, and returns what `connect` made. */
export function adopt<Made extends Receiver>(
  webSocket: NodeWebSocket,
  connect: (socket: Socket) => Made,
): Made {
  const receiver = connect({
    send: (frame) => webSocket.send(frame),
    // A goodbye that is still queued gets out, and `closeTimeout` deals with a peer that reads nothing.
    close: () => webSocket.close(),
    queued: () => webSocket.bufferedAmount,
  });
  webSocket.on('message', (data, isBinary) => receiver.frame(isBinary ? data : data.toString()));
  webSocket.on('close', () => receiver.closed());
  webSocket.on('error', () => webSocket.terminate());
  return receiver;
}
