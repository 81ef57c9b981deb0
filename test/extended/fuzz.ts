// Runs each property test on a fresh seed for a set time, in place of its fixed seed and count.
import { vi } from 'vitest';

vi.mock('fast-check', async (original) => {
  const { default: fc } = await original();
  const interruptAfterTimeLimit = Number(process.env.FUZZ_SECONDS ?? 20) * 1000;
  const assert = (property, { examples } = {}) =>
    fc.assert(property, {
      examples,
      numRuns: Number.MAX_SAFE_INTEGER,
      interruptAfterTimeLimit,
      timeout: 10_000,
    });
  return { default: { ...fc, assert } };
});
