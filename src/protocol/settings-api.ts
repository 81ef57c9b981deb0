// What the settings panel reads and changes, by cookie. Paths and refusals are as in api.ts.
// Bodies are JSON. A change that has nothing to say answers 204.
//   GET    /account/settings                → settingsReply
//   PUT    /account/access       accessRequest
//   POST   /account/keys         keyRequest → newKeyReply
//   DELETE /account/keys/:id                  also ends the key's sessions
//   DELETE /account/sessions/:id
// Refusals: signed-out, invalid-input, too-many-keys, rate-limited, not-found. `detail` is for the person.
import * as z from 'zod/mini';
import { agentName, id } from './messages.ts';

/** Milliseconds since 1970. */
const time = z.number();

export const keyName = z.string().check(z.trim(), z.minLength(1), z.maxLength(64));

const keyInfo = z.object({
  id,
  name: z.string(),
  /** The key's last four characters, to tell it from others. */
  hint: z.string(),
  scopes: z.array(z.string()),
  createdAt: time,
  /** When it last started a session. */
  usedAt: z.nullable(time),
});
export type KeyInfo = z.infer<typeof keyInfo>;

export const sessionInfo = z.object({
  id,
  agent: agentName,
  key: z.object({ id, name: z.string() }),
  startedAt: time,
  seenAt: time,
  /** Its heartbeats have stopped, as when a laptop sleeps. */
  away: z.boolean(),
  tabs: z.number(),
  calls: z.number(),
});

export const settingsReply = z.object({
  account: z.object({ id: z.string(), name: z.string() }),
  /** The address to give to `tabwire login`. */
  site: z.string(),
  access: z.boolean(),
  /** The app's wording of each scope. */
  scopes: z.record(z.string(), z.string()),
  /** Newest first, like `sessions`. */
  keys: z.array(keyInfo),
  sessions: z.array(sessionInfo),
});
export type SettingsReply = z.infer<typeof settingsReply>;

/** Turning access off ends the account's sessions. Its keys stay. */
export const accessRequest = z.object({ access: z.boolean() });

export const keyRequest = z.object({ name: keyName, scopes: z.array(z.string()) });

/** The only time that `key` is ever shown. */
export const newKeyReply = z.object({ id, key: z.string() });
