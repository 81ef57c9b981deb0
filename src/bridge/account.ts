// A session on the app's server: its pass, its heartbeat and its way to the relay.
import { systemClock } from '../protocol/clock.ts';
import { asFailure, Failure } from '../protocol/failure.ts';
import { sessionReply } from '../protocol/key-api.ts';
import { isLoopback } from '../protocol/loopback.ts';
import { Line } from '../switchboard/line.ts';
import { adopt } from '../switchboard/websocket.ts';
import { findKey } from './key.ts';
import { openWebSocket } from './net.ts';
import { askServer } from './server-client.ts';
import type { Dial, ServerSession } from './uplink.ts';

/** Refusals that no later heartbeat can undo. */
const endings = ['key-invalid', 'access-off', 'session-ended'];

function relayDial(relay: URL, key: string): Dial {
  return async (listener) => {
    try {
      if (relay.protocol !== 'wss:' && !isLoopback(relay)) throw new Error('Its relay does not use TLS.');
      const webSocket = await openWebSocket(relay, { authorization: `Bearer ${key}` });
      return adopt(webSocket, (socket) => new Line(socket, systemClock, listener));
    } catch (error) {
      throw asFailure(error, 'server-unreachable');
    }
  };
}

/** Rejects with a `Failure`. The key is looked up each time, so a login needs no restart. */
export async function startServerSession(options: {
  site: URL;
  server: URL;
  agent: string;
  relay: boolean;
}): Promise<ServerSession> {
  const { site, server, agent } = options;
  const { key, source } = await findKey(site);
  const { id, pass, relay } = await askServer(server, {
    method: 'POST',
    path: 'sessions',
    key,
    body: { agent, relay: options.relay },
    reply: sessionReply,
  }).catch((failure: Failure) => {
    throw failure.code === 'key-invalid' ? new Failure(failure.code, `It came from ${source}.`) : failure;
  });
  const path = `sessions/${id}`;

  return {
    id,
    pass,
    dialRelay: relay ? relayDial(new URL(relay), key) : undefined,
    heartbeat: (counts) =>
      askServer(server, { method: 'PUT', path, key, body: counts }).then(
        () => undefined,
        (failure: Failure) => (endings.includes(failure.code) ? failure : Promise.reject(failure)),
      ),
    keyChanged: () =>
      findKey(site).then(
        (latest) => latest.key !== key,
        () => false,
      ),
    end: () => askServer(server, { method: 'DELETE', path, key }).catch(() => {}),
  };
}
