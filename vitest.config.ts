import { defineConfig } from 'vitest/config';

const onPath = (name: string, setup: string) => ({
  extends: true as const,
  test: { name, include: ['test/paths/*.test.ts'], provide: { setup } },
});

export default defineConfig({
  test: {
    // These only catch hangs. Speed is the benchmark's business.
    testTimeout: 90_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000, interval: 20 } },
    maxWorkers: 3,
    projects: [
      {
        extends: true,
        test: { name: 'main', include: ['test/**/*.test.{ts,tsx}'], exclude: ['test/paths'] },
      },
      onPath('direct', 'plain'),
      onPath('relay', 'relay'),
      onPath('two-nodes', 'two-nodes'),
    ],
  },
});
