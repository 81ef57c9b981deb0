// Preloaded into a bridge. On SIGUSR2 its clocks move on by the milliseconds named in a file, and the
// timers that fall due fire in order, as they do when a laptop wakes.
import { readFileSync, rmSync } from 'node:fs';

const real = { setTimeout, clearTimeout, now: performance.now.bind(performance), date: Date.now };
const pending = new Map();
let skipped = 0;

performance.now = () => real.now() + skipped;
Date.now = () => real.date() + skipped;

function arm(entry) {
  entry.timer = real.setTimeout(() => fire(entry), entry.due - performance.now());
}

function fire(entry) {
  real.clearTimeout(entry.timer);
  if (pending.delete(entry.handle)) entry.action();
}

globalThis.setTimeout = (action, ms = 0, ...rest) => {
  const entry = { action: () => action(...rest), due: performance.now() + ms };
  arm(entry);
  entry.handle = entry.timer;
  pending.set(entry.handle, entry);
  return entry.handle;
};

globalThis.clearTimeout = (handle) => {
  real.clearTimeout(pending.get(handle)?.timer ?? handle);
  pending.delete(handle);
};

process.on('SIGUSR2', () => {
  skipped += Number(readFileSync(process.env.SKIP_TIME_FILE, 'utf8'));
  for (const entry of [...pending.values()].sort((a, b) => a.due - b.due)) {
    real.clearTimeout(entry.timer);
    if (entry.due <= performance.now()) fire(entry);
    else if (pending.has(entry.handle)) arm(entry);
  }
  rmSync(process.env.SKIP_TIME_FILE);
});
