// The WebSockets under /live/, each of which is one signed-in tab in one room.
import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { type WebSocket, WebSocketServer } from 'ws';
import { z } from 'zod';
import { limits } from '../shared/limits.ts';
import { closeCodes } from '../shared/views.ts';
import type { Session } from './accounts.ts';
import type { Member } from './room.ts';
import type { Rooms } from './rooms.ts';

export const livePath = '/live/';
const heartbeatMs = 15_000;
const request = z.object({ id: z.int(), command: z.string(), input: z.unknown() });

export function createSockets(rooms: Rooms) {
  const server = new WebSocketServer({ noServer: true, maxPayload: limits.messageBytes });
  const sessions = new WeakMap<WebSocket, string>();
  const signOut = (socket: WebSocket) => socket.close(closeCodes.signedOut, 'Sign in to go on.');

  function serve(socket: WebSocket, address: string, session: Session) {
    const member: Member = {
      user: session.user,
      send: (message) =>
        socket.bufferedAmount > limits.backlogBytes
          ? socket.terminate()
          : socket.send(JSON.stringify(message)),
      dismiss: (reason) => socket.close(closeCodes.gone, reason),
    };

    // Without this, a laptop that dropped off the network would keep its edit lease.
    let answered = true;
    const heartbeat = setInterval(() => {
      if (!answered || Date.now() > session.expiresAt) return socket.terminate();
      answered = false;
      socket.ping();
    }, heartbeatMs);
    socket.on('pong', () => {
      answered = true;
    });

    socket.on('message', (data) => {
      if (socket.readyState !== socket.OPEN) return;
      try {
        rooms.run(address, member, request.parse(JSON.parse(String(data))));
      } catch {
        socket.close(1007, 'Send JSON with an id, a command and its input.');
      }
    });
    socket.on('close', () => {
      clearInterval(heartbeat);
      rooms.leave(address, member);
    });
    sessions.set(socket, session.id);
    rooms.join(address, member);
  }

  return {
    accept(upgrade: IncomingMessage, stream: Duplex, head: Buffer, session: Session | undefined) {
      server.handleUpgrade(upgrade, stream, head, (socket) => {
        socket.on('error', () => socket.terminate());
        if (session) serve(socket, upgrade.url?.slice(livePath.length) ?? '', session);
        else signOut(socket);
      });
    },
    signOut(session: string) {
      for (const socket of server.clients) if (sessions.get(socket) === session) signOut(socket);
    },
  };
}
