import { defineConfig } from 'vitest/config';

const check = (name: string) => ({
  extends: true as const,
  test: { name, include: [`test/extended/${name}.check.ts`] },
});

// Checks that take too long for every commit, or need a program that most machines lack.
export default defineConfig({
  test: {
    testTimeout: 600_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000, interval: 20 } },
    fileParallelism: false,
    projects: [
      ...['conformance', 'webkit', 'soak'].map(check),
      {
        extends: true,
        test: {
          name: 'fuzz',
          include: [
            'test/protocol/*.test.ts',
            'test/bridge/{folders,manifest,paths,results,schemas,site}.test.ts',
            'test/server/{imports,input}.test.ts',
          ],
          setupFiles: ['test/extended/fuzz.ts'],
          execArgv: ['--max-old-space-size=256'],
        },
      },
    ],
  },
});
