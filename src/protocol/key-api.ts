// What a bridge asks of an app's server, with `Authorization: Bearer <key>`. Paths and refusals are as in api.ts.
//   GET    /key                     → keyReply
//   DELETE /key                       revokes it
//   POST   /sessions                sessionRequest → sessionReply
//   PUT    /sessions/:id            heartbeatRequest
//   DELETE /sessions/:id
//   POST   /login/claim             claimRequest → claimReply, with no key
// It reaches the relay at `sessionReply.relay`, with the same header.
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import * as z from 'zod/mini';
import { encode, randomSecret } from './bytes.ts';
import { codeAlphabet } from './code.ts';
import { isLoopback } from './loopback.ts';
import { agentName, id, secret } from './messages.ts';

const count = z.int().check(z.minimum(0));

export const keyReply = z.object({ name: z.string(), scopes: z.array(z.string()), access: z.boolean() });

export const sessionRequest = z.object({ agent: agentName, relay: z.boolean() });
export const sessionReply = z.object({ id, pass: secret, relay: z.nullable(z.url()) });
export const heartbeatRequest = z.object({ tabs: count, calls: count });

export const claimRequest = z.object({ secret });
/** Null until the person has approved. `account` and `scopes` are worded for them. */
export const claimReply = z.nullable(
  z.object({ key: z.string(), account: z.string(), scopes: z.array(z.string()) }),
);

export const keyPattern = /^tw_[0-9a-f]{72}$/;

/** A key starts with a digest of its site's host name, so that a bridge never shows it to another site. */
export function keyPrefix(site: URL): string {
  const host = isLoopback(site) ? 'localhost' : site.hostname;
  return `tw_${bytesToHex(sha256(encode(host))).slice(0, 8)}`;
}

export const drawKey = (site: URL): string => keyPrefix(site) + randomSecret();

export const loginCodeLength = 12;

/**
 * The code that `tabwire login` shows: 59 bits of a digest of its secret. The person approves the code and
 * the secret collects the key, so the server stores nothing for anyone who is not signed in.
 */
export function loginCode(loginSecret: string): string {
  const digest = sha256(encode(`tabwire login ${loginSecret}`)).subarray(0, loginCodeLength);
  return Array.from(digest, (byte) => codeAlphabet[byte % codeAlphabet.length]).join('');
}
