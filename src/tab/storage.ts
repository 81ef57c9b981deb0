// The grants that a browser keeps. When storage is blocked or full, a pairing lasts as long as its page.
import * as z from 'zod/mini';
import { limits } from '../protocol/limits.ts';
import { agentName, grant, id, parse } from '../protocol/messages.ts';
import { storageKeys } from './names.ts';

export const consentSchema = z.object({
  destructive: z.enum(['restore-point', 'ask']),
  readOnly: z.boolean(),
  inBrowserAgents: z.boolean(),
  exactCapture: z.boolean(),
});

const held = {
  format: z.literal(1),
  agent: agentName,
  grant,
  /** Who was signed in, if the app knows accounts. */
  account: z.nullable(z.string()),
  /** In the calendar's milliseconds. */
  expires: z.number(),
};

/** The last port that led to the bridge. Absent if only the relay ever has. */
const port = z.optional(z.int());

/** This tab's pairing, with its resume grant. */
export const tabRecord = z.object({
  ...held,
  session: id,
  port,
  /** The name of the Web Lock by which a duplicate learns that it is one. */
  lock: id,
  consent: consentSchema,
  paused: z.boolean(),
  /** While paused, the agent goes on seeing this. */
  pausedOn: z.optional(z.object({ url: z.string(), title: z.string() })),
  /** The session's record was stored too. If that is gone, the person has disconnected in another tab. */
  shared: z.boolean(),
});
export type TabRecord = z.infer<typeof tabRecord>;

/** A session that other tabs of this browser may join, with its join grant. */
const sessionRecord = z.object({
  ...held,
  session: id,
  port,
  readOnly: z.boolean(),
  /** The bridge has stopped answering, so new tabs are not invited. */
  quiet: z.boolean(),
});
export type SessionRecord = z.infer<typeof sessionRecord>;

const rememberedRecord = z.object({ ...held, consent: consentSchema });
export type RememberedRecord = z.infer<typeof rememberedRecord>;

function attempt<Value>(action: () => Value): Value | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** The records under one key prefix. One that is damaged or past its time is erased when it is read. */
function shelf<Record extends { expires: number }>(
  area: () => Storage,
  prefix: () => string,
  schema: z.ZodMiniType<Record>,
) {
  const erase = (name = '') => void attempt(() => area().removeItem(prefix() + name));
  const names = () =>
    (attempt(() => Object.keys(area())) ?? [])
      .filter((key) => key.startsWith(prefix()))
      .map((key) => key.slice(prefix().length));
  const read = (name = ''): Record | undefined => {
    const record = parse(schema, attempt(() => area().getItem(prefix() + name)) ?? '');
    if (record && record.expires > Date.now()) return record;
    erase(name);
  };
  return {
    read,
    erase,
    all: () => names().flatMap((name) => read(name) ?? []),
    clear: () => names().forEach(erase),
    /** Returns whether it was stored. */
    write: (record: Record, name = ''): boolean =>
      attempt(() => {
        area().setItem(prefix() + name, JSON.stringify(record));
        return true;
      }) ?? false,
  };
}

export const thisTab = shelf(() => sessionStorage, storageKeys.tab, tabRecord);
export const declined = shelf(
  () => sessionStorage,
  () => storageKeys.declined,
  z.object({ expires: z.number() }),
);
export const sessions = shelf(
  () => localStorage,
  () => storageKeys.session,
  sessionRecord,
);
/** By the id of their grant. */
export const remembered = shelf(
  () => localStorage,
  () => storageKeys.remembered,
  rememberedRecord,
);

export const grantExpiry = (): number => Date.now() + limits.grantMs;
