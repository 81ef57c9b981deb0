// What the tabs of one origin say to each other, and how a tab knows that it is not a copy of one.
import * as z from 'zod/mini';
import { systemClock } from '../../protocol/clock.ts';
import { consentSchema, tabRecord } from '../storage.ts';

const siblingMessage = z.discriminatedUnion('t', [
  z.object({ t: z.literal('ended'), session: z.string() }),
  z.object({ t: z.literal('want-consent'), session: z.string() }),
  z.object({ t: z.literal('consent'), session: z.string(), consent: consentSchema }),
  z.object({ t: z.literal('claim'), nonce: z.string() }),
  z.object({ t: z.literal('hand-off'), nonce: z.string(), record: tabRecord }),
]);
export type SiblingMessage = z.infer<typeof siblingMessage>;

/** Returns the function that tells every other tab something. */
export function joinSiblings(hear: (message: SiblingMessage) => void): (message: SiblingMessage) => void {
  const channel = new BroadcastChannel('tabwire');
  channel.onmessage = ({ data }) => {
    const { data: message } = siblingMessage.safeParse(data);
    if (message) hear(message);
  };
  return (message) => channel.postMessage(message);
}

/** The page before a reload lets go of its lock a moment after it has gone. */
const lockRetryMs = 150;

/** Resolves with what releases the lock, or with undefined if another page holds it. */
export type HeldLock = Promise<(() => void) | undefined>;

/**
 * Requests are not granted in the order made, above all an origin's first. So a lock's name may be
 * stored, where a copy of the tab would find it, only once the lock is held.
 */
export async function takeLock(name: string, tries: number): HeldLock {
  const release = await new Promise<(() => void) | undefined>((resolve) => {
    navigator.locks
      .request(`tabwire:${name}`, { ifAvailable: true }, (lock) =>
        lock ? new Promise<void>(resolve) : resolve(undefined),
      )
      // Locks are refused where storage is blocked, and then there is no stored grant to copy.
      .catch(() => resolve(() => {}));
  });
  if (release || tries <= 1) return release;
  await new Promise<void>((resolve) => systemClock.after(lockRetryMs, resolve));
  return takeLock(name, tries - 1);
}
