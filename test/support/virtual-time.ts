import { setImmediate } from 'node:timers/promises';

/** A clock that moves only when told to, and lets promises settle after each timer. */
export function virtualTime() {
  let now = 0;
  let jump = 0;
  /** Latest first. */
  const timers: { at: number; action(): unknown }[] = [];
  return {
    now: () => now,
    date: () => Date.UTC(2027, 0, 1) + now + jump,
    soon: (action: () => void) => queueMicrotask(action),
    after(ms: number, action: () => unknown) {
      const timer = { at: now + ms, action };
      timers.splice(timers.findLastIndex(({ at }) => at > timer.at) + 1, 0, timer);
      return () => {
        const index = timers.indexOf(timer);
        if (index >= 0) timers.splice(index, 1);
      };
    },
    pending: () => timers.length,
    /** Moves the calendar alone, as sleep or a correction does. */
    jumpCalendar(ms: number) {
      jump += ms;
    },
    async advance(ms: number) {
      const until = now + ms;
      await setImmediate();
      for (let next = timers.at(-1); next && next.at <= until; next = timers.at(-1)) {
        timers.pop();
        now = next.at;
        next.action();
        await setImmediate();
      }
      now = until;
    },
  };
}
