// Bundles every entry point with its libraries, so that the package has no dependencies of its own.
import { execSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { leanSdk, requiredBuiltins } from './build-plugins.js';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

const common = {
  bundle: true,
  splitting: true,
  minify: true,
  metafile: true,
  format: 'esm',
  legalComments: 'none',
  logLevel: 'warning',
  chunkNames: 'chunks/[name]-[hash]',
  external: Object.keys(readJson('package.json').peerDependencies),
};

const browser = {
  ...common,
  entryPoints: {
    tab: 'src/tab/index.ts',
    react: 'src/react/index.ts',
    testing: 'src/testing/index.ts',
  },
  outdir: 'dist/browser',
  target: 'es2022',
  loader: { '.css': 'text' },
};

const node = {
  ...common,
  entryPoints: { cli: 'src/cli/main.ts', server: 'src/server/index.ts' },
  outdir: 'dist/node',
  platform: 'node',
  target: 'node20.19',
  // jsonc-parser's CommonJS build cannot be bundled.
  mainFields: ['module', 'main'],
  // The SDK's Node shim loads Ajv, which the bridge has no use for: tabs validate input.
  alias: {
    '@modelcontextprotocol/server/_shims':
      './node_modules/@modelcontextprotocol/server/dist/shimsBrowser.mjs',
    bufferutil: './src/switchboard/masking.ts',
  },
  plugins: [requiredBuiltins, leanSdk],
  // write-file-atomic seeds its temporary names with this, which ES modules lack.
  define: { __filename: 'import.meta.url' },
  banner: { js: "import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);" },
};

function licenceNotices(builds) {
  const inputs = builds.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const folders = new Set(inputs.flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
  return [...folders].sort().map((folder) => {
    const { name, version, license } = readJson(`${folder}/package.json`);
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    return `${name} ${version} (${license})\n\n${file ? readFileSync(`${folder}/${file}`, 'utf8') : ''}`;
  });
}

rmSync('dist', { recursive: true, force: true });
const builds = await Promise.all([build(browser), build(node)]);
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', licenceNotices(builds).join(`\n${'-'.repeat(80)}\n`));
execSync('npx tsc --noCheck', { stdio: 'inherit' });
