// esbuild plugins that make the bridge start and answer sooner. Neither changes what any code does.
import { readFile } from 'node:fs/promises';

/**
 * Importing one of Node's modules runs all of its lazy getters, and so loads much that nobody asked for.
 * `require` does not.
 */
export const requiredBuiltins = {
  name: 'required-builtins',
  setup(build) {
    build.onResolve({ filter: /^node:/ }, ({ path, kind }) =>
      kind === 'import-statement' ? { path, namespace: 'builtin', sideEffects: false } : undefined,
    );
    build.onLoad({ filter: /./, namespace: 'builtin' }, ({ path }) => ({
      contents: `module.exports = require('${path}');`,
    }));
  },
};

function rewritten(path, source, pattern, replacement) {
  const contents = source.replace(pattern, replacement);
  if (contents === source) throw new Error(`${path} no longer holds ${pattern}. Update build-plugins.js.`);
  return { contents };
}

export const leanSdk = {
  name: 'lean-sdk',
  setup(build) {
    const rewrite = (filter, pattern, replacement) =>
      build.onLoad({ filter }, async ({ path }) =>
        rewritten(path, await readFile(path, 'utf8'), pattern, replacement),
      );
    // The SDK builds all of its schemas as it loads. Marked as pure, those that nothing uses are left out.
    rewrite(
      /@modelcontextprotocol.core.dist.(schemas|auth)-/,
      /^(const \w+Schema = )((?:.*\n(?=[\t})\]/]))*.*);$/gm,
      '$1/* @__PURE__ */ (() => $2)();',
    );
    // Every request fails two of these guards. `validate` is zod's way to ask without preparing an error.
    rewrite(
      /@modelcontextprotocol.server.dist.src-/,
      /(JSONRPC\w+Schema)\.safeParse\(value\)\.success/g,
      'z.validate($1, value)',
    );
  },
};
