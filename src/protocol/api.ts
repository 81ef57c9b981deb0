// What tabs and bridges read from an app's server. Paths are relative to where it is mounted.
// A refusal has a status of 400 or more and a body that fits `apiError`.
import * as z from 'zod/mini';
import { agentName, id, secret } from './messages.ts';

export const apiError = z.object({ error: z.string(), detail: z.optional(z.string()) });

export const accountSession = z.object({
  id,
  agent: agentName,
  pass: secret,
  /** False when the bridge keeps off the relay. */
  relay: z.boolean(),
  key: z.object({ name: z.string(), scopes: z.array(z.string()) }),
});

/** `GET /account`, by cookie. Refused with `signed-out`. */
export const accountReply = z.object({
  account: z.object({ id: z.string(), name: z.string() }),
  access: z.boolean(),
  /** The app's wording of each scope. */
  scopes: z.record(z.string(), z.string()),
  /** Where tabs reach the relay: a path on the origin that was asked, or a WebSocket URL. */
  relay: z.nullable(z.string()),
  /** The account's sessions whose keys still work. Empty while access is off. */
  sessions: z.array(accountSession),
});
export type AccountReply = z.infer<typeof accountReply>;

// A tab makes two more requests by cookie:
//   DELETE /account/sessions/:id
//   POST /account/imports {session, url}, answered with the file's bytes, its Content-Type, and its
//   percent-encoded name in this header.
export const fileNameHeader = 'tabwire-file-name';
