import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';

/** A script that gives a page the global `z`. */
export const zodScript = buildSync({
  stdin: {
    contents: "import * as z from 'zod'; window.z = z;",
    resolveDir: fileURLToPath(new URL('.', import.meta.url)),
  },
  bundle: true,
  minify: true,
  write: false,
}).outputFiles[0].text;
