export type Cancel = () => void;

/** Time, passed in, so that tests can run a day in a millisecond. */
export interface Clock {
  /** Milliseconds that never go backwards. */
  now(): number;
  /** The calendar's milliseconds, which go on while a laptop sleeps but may also jump. */
  date(): number;
  after(ms: number, action: () => void): Cancel;
  /** Runs `action` when the work of this tick is done, without waiting on a timer. */
  soon(action: () => void): void;
}

export const systemClock: Clock = {
  now: () => performance.now(),
  date: () => Date.now(),
  after(ms, action) {
    const timer = setTimeout(action, ms);
    return () => clearTimeout(timer);
  },
  soon: (action) => queueMicrotask(action),
};

/**
 * Returns a function that tells how long ago this was called, by whichever clock says longer.
 * Neither sleep nor a clock set back can then stretch the life of a secret or a permission.
 */
export function stopwatch(clock: Clock): () => number {
  const [now, date] = [clock.now(), clock.date()];
  return () => Math.max(clock.now() - now, clock.date() - date);
}
