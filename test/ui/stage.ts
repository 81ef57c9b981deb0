// Serves the interface alone, under the strictest policy that a page can have, for tests that feed it views.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename } from 'node:path';
import { build } from 'esbuild';

const policy =
  "default-src 'none'; script-src 'self'; require-trusted-types-for 'script'; trusted-types 'none'";

const html = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Notes</title>
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<script type="module" src="/fixture.js"></script>
<main><h1>Notes</h1><input id="app" aria-label="Note"><dialog id="modal"><button>Close</button></dialog></main>`;

export async function serveStage() {
  const { outputFiles } = await build({
    entryPoints: [new URL('fixture.ts', import.meta.url).pathname],
    bundle: true,
    splitting: true,
    format: 'esm',
    outdir: 'unwritten',
    write: false,
    loader: { '.css': 'text' },
    jsx: 'automatic',
    jsxImportSource: 'preact',
  });
  const files = new Map(outputFiles.map(({ path, text }) => [`/${basename(path)}`, text]));
  const server = createServer(({ url = '' }, response) => {
    const [type, body] = url === '/' ? ['text/html', html] : ['text/javascript', files.get(url)];
    response.writeHead(body ? 200 : 404, { 'content-type': type, 'content-security-policy': policy });
    response.end(body);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    files,
    close: () => server.close(),
  };
}
