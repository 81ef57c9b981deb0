// Builds the pages with Vite and the server with esbuild, and returns the server's file.
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import * as esbuild from 'esbuild';
import * as vite from 'vite';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

export async function buildTabletop(folder = here('dist')) {
  const server = join(folder, 'server.js');
  await Promise.all([
    vite.build({
      root: here('web'),
      configFile: false,
      logLevel: 'error',
      build: { outDir: join(folder, 'web'), emptyOutDir: true, assetsInlineLimit: 0 },
    }),
    esbuild.build({
      entryPoints: [here('server/main.ts')],
      outfile: server,
      bundle: true,
      packages: 'external',
      platform: 'node',
      format: 'esm',
    }),
  ]);
  return server;
}
