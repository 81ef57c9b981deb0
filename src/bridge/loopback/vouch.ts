// How two bridges show each other that they belong to one OS user: each proves that it can read the
// owner-only secret, for this port and these nonces alone.
//
//   follower → {nonce}      hub → {nonce, proof}      follower → {proof, origins}
import { createHmac } from 'node:crypto';
import type { WebSocket } from 'ws';
import * as z from 'zod/mini';
import { randomId } from '../../protocol/bytes.ts';
import { id, parse, secret } from '../../protocol/messages.ts';

export interface Credentials {
  secret: string;
  port: number;
}

const greeting = z.object({ nonce: id });
const hubProof = z.object({ nonce: id, proof: secret });
const followerProof = z.object({ proof: secret, origins: z.array(z.string()) });

const prove = (role: 'hub' | 'follower', { secret, port }: Credentials, nonces: string) =>
  createHmac('sha256', secret).update(`tabwire ${role} ${port} ${nonces}`).digest('hex');

/** Callbacks, not promises: the frame after a proof may arrive in the same read, and must find its listener. */
function expect<Value>(
  socket: WebSocket,
  schema: z.ZodMiniType<Value>,
  accept: (value: Value) => boolean,
): void {
  socket.once('message', (data) => {
    const value = parse(schema, data.toString());
    if (value === undefined || !accept(value)) socket.terminate();
  });
}

export function checkFollower(
  socket: WebSocket,
  own: Credentials,
  passed: (origins: string[]) => void,
): void {
  const nonce = randomId();
  expect(socket, greeting, (theirs) => {
    socket.send(JSON.stringify({ nonce, proof: prove('hub', own, theirs.nonce + nonce) }));
    expect(socket, followerProof, ({ proof, origins }) => {
      if (proof !== prove('follower', own, theirs.nonce + nonce)) return false;
      passed(origins);
      return true;
    });
    return true;
  });
}

export function checkHub(socket: WebSocket, own: Credentials, origins: string[], passed: () => void): void {
  const nonce = randomId();
  socket.send(JSON.stringify({ nonce }));
  expect(socket, hubProof, (theirs) => {
    if (theirs.proof !== prove('hub', own, nonce + theirs.nonce)) return false;
    socket.send(JSON.stringify({ proof: prove('follower', own, nonce + theirs.nonce), origins }));
    passed();
    return true;
  });
}
