// Everything that travels between tab, switchboard and bridge. docs/protocol.md tells the order.
import * as z from 'zod/mini';
import { limits } from './limits.ts';
import { effects } from './tools.ts';

export const protocolVersion = 1;

export type Path = 'direct' | 'relay';

const text = (max: number) => z.string().check(z.maxLength(max));
const hex = (bytes: number) => z.string().check(z.regex(new RegExp(`^[0-9a-f]{${bytes * 2}}$`)));
const count = z.int().check(z.minimum(0));
const uint32 = count.check(z.maximum(2 ** 32 - 1));
const object = z.record(z.string(), z.unknown());
const message = <Type extends string, Shape extends z.core.$ZodLooseShape>(t: Type, shape: Shape) =>
  z.object({ t: z.literal(t), ...shape });

export const id = hex(16);
export const secret = hex(32);
export const agentName = text(64);

/** The value of a JSON text if it fits the schema, else undefined. */
export function parse<Value>(schema: z.ZodMiniType<Value>, json: string): Value | undefined {
  try {
    return schema.parse(JSON.parse(json));
  } catch {
    return undefined;
  }
}

// Between a switchboard and its parties: text frames, in the clear and unauthenticated.

export const offer = z.object({
  version: count,
  session: id,
  agent: agentName,
  /** Counts the session's codes. Present while one can be typed. */
  waiting: z.optional(count),
  /** The bridge holds a pass from the app's server. */
  keyed: z.boolean(),
  /** Ids of the grants by which browsers remember this agent. */
  remembers: z.array(id).check(z.maxLength(limits.remembered)),
});
export type Offer = z.infer<typeof offer>;

const close = message('close', { pipe: uint32 });

export const toSwitchboard = z.discriminatedUnion('t', [
  message('offer', { offer }),
  message('open', { pipe: uint32, session: id }),
  close,
]);
export type ToSwitchboard = z.infer<typeof toSwitchboard>;

export const fromSwitchboard = z.discriminatedUnion('t', [
  message('offers', { offers: z.array(offer) }),
  message('opened', { pipe: uint32, origin: text(2048) }),
  /** The next beat comes within this many milliseconds, or the switchboard has stopped. */
  message('beat', { within: count }),
  close,
]);
export type FromSwitchboard = z.infer<typeof fromSwitchboard>;

// The first frames on a pipe: the handshake.

const refusals = ['wrong-code', 'code-expired', 'unknown-grant', 'too-many-tabs', 'version'] as const;
export type Refusal = (typeof refusals)[number];

export const handshakeMessage = z.discriminatedUnion('t', [
  /** Without `grant`, the tab has a code. */
  message('hello', { version: count, nonce: id, grant: z.optional(id) }),
  message('challenge', { nonce: id, share: z.optional(secret) }),
  message('proof', { proof: secret, share: z.optional(secret) }),
  message('refused', { reason: z.enum(refusals) }),
  /** The person chose Deny. */
  message('deny', {}),
]);
export type HandshakeMessage = z.infer<typeof handshakeMessage>;

// Sealed messages.

export const grant = z.object({ id, secret });
export type Grant = z.infer<typeof grant>;

export const toolDescriptor = z.object({
  name: z.string(),
  title: z.optional(z.string()),
  description: z.string(),
  effect: z.enum(effects),
  input: object,
  scope: z.optional(z.string()),
  diagnostic: z.optional(z.boolean()),
  files: z.optional(
    z.record(
      z.string(),
      z.object({
        accept: z.optional(z.string()),
        description: z.optional(z.string()),
        optional: z.optional(z.boolean()),
        maxBytes: z.optional(count),
      }),
    ),
  ),
});
export type ToolDescriptor = z.infer<typeof toolDescriptor>;

const page = z.object({ url: z.string(), title: z.string(), visible: z.boolean(), paused: z.boolean() });
export type Page = z.infer<typeof page>;

/** A block of a result whose bytes follow as a stream. */
const attachment = z.object({
  /** Its place in `content`. */
  at: count,
  as: z.enum(['text', 'image', 'audio', 'file']),
  stream: uint32,
  size: count,
  type: text(255),
  name: z.optional(z.string()),
});
export type Attachment = z.infer<typeof attachment>;

const failure = { code: z.string(), detail: z.string() };

export const toBridge = z.discriminatedUnion('t', [
  /** Changes to this page's tools. Each is checked alone, so that a bad one spoils no other. */
  message('tools', { set: z.array(z.unknown()), remove: z.array(z.string()) }),
  /** Acknowledges the welcome. `load` names this page load. */
  message('attach', { load: id, page, owner: z.optional(z.string()) }),
  message('page', { page }),
  message('progress', {
    id: count,
    done: z.number(),
    total: z.optional(z.number()),
    note: z.optional(z.string()),
  }),
  message('result', {
    id: count,
    /** MCP content blocks, with null where an attachment belongs. */
    content: z.array(z.unknown()),
    attachments: z.optional(z.array(attachment)),
    structured: z.optional(z.unknown()),
    isError: z.optional(z.boolean()),
    /** The page may navigate once this is acknowledged. Send it no call until `ready`. */
    leaving: z.optional(z.boolean()),
  }),
  message('failed', { id: count, ...failure }),
  message('ready', {}),
  /** This tab has opened another, which should join in a moment. */
  message('opening', {}),
  message('pong', {}),
  /** Asks for the file that the agent named in one argument of a call. */
  message('want-file', { ask: count, id: count, field: z.string() }),
  message('want-grant', { ask: count, kind: z.enum(['hand-off', 'remember']) }),
  message('forget', { grant: id }),
  /** This tab goes; the session stays. */
  message('leave', {}),
  message('end', {}),
]);
export type ToBridge = z.infer<typeof toBridge>;

export const toTab = z.discriminatedUnion('t', [
  /** `open` lists the calls to this tab that the bridge still waits for. */
  message('welcome', { resume: grant, join: grant, open: z.array(count) }),
  message('call', {
    id: count,
    tool: z.string(),
    args: object,
    confirm: z.optional(z.boolean()),
    /** The most that the encoded reply may take. */
    budget: count,
  }),
  message('cancel', { id: count }),
  message('ack', { ids: z.array(count) }),
  message('ping', {}),
  message('file', { ask: count, stream: uint32, name: z.string(), type: z.string(), size: count }),
  message('grant', { ask: count, grant }),
  message('declined', { ask: count, ...failure }),
  message('end', {}),
]);
export type ToTab = z.infer<typeof toTab>;

/** The member of a union of messages that has this tag. */
export type Tagged<Union extends { t: string }, Type extends Union['t']> = Extract<Union, { t: Type }>;
