// Serves the example on loopback. Any static host would do: it needs public/, Tabwire's browser folder
// as tabwire/, the manifest, and the policy below.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { extname, join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { readyMade } from 'tabwire/tab';
import { app, extras, ports, tools } from './public/tools.js';

const types = {
  '.html': 'text/html; charset=utf-8',
  '.css': 'text/css',
  '.js': 'text/javascript',
  '.json': 'application/json',
};

const pathOf = (relative, base) => fileURLToPath(new URL(relative, base));
const library = import.meta.resolve('tabwire/tab');

/** A folder's files, by the path at which each is served. No request can name any other file. */
function filesOf(folder, prefix) {
  return readdirSync(folder, { recursive: true })
    .filter((name) => extname(name) in types)
    .map((name) => [prefix + name.replaceAll(sep, '/'), readFileSync(join(folder, name), 'utf8')]);
}

const manifest = { format: 1, name: app, ports, tools: [...Object.values(tools), ...readyMade(extras)] };
const files = new Map([
  ...filesOf(pathOf('public', import.meta.url), '/'),
  ...filesOf(pathOf('.', library), '/tabwire/'),
  ['/.well-known/tabwire.json', JSON.stringify(manifest)],
]);

// Browsers hash a script after turning its line ends into \n.
const importMap = /<script type="importmap">(.*?)<\/script>/s
  .exec(files.get('/index.html'))[1]
  .replaceAll('\r', '');
const policy = [
  "default-src 'none'",
  `script-src 'self' 'sha256-${createHash('sha256').update(importMap).digest('base64')}'`,
  "style-src 'self'",
  'img-src data:',
  `connect-src ${ports.map((port) => `http://127.0.0.1:${port} ws://127.0.0.1:${port}`).join(' ')}`,
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
].join('; ');

const server = createServer((request, response) => {
  const path = request.url.split('?')[0].replace(/\/$/, '/index.html');
  if (!files.has(path)) return response.writeHead(404).end('Not found');
  const headers = { 'content-type': types[extname(path)], 'content-security-policy': policy };
  response.writeHead(200, headers).end(files.get(path));
});

server.on('error', (error) => {
  console.error(`Cannot serve Notes (${error.message}). Set PORT to a free port.`);
  process.exitCode = 1;
});

server.listen(Number(process.env.PORT || 4173), '127.0.0.1', () => {
  const site = `http://127.0.0.1:${server.address().port}`;
  const cli = pathOf('../node/cli.js', library);
  const command = `node ${/^[\w./-]+$/.test(cli) ? cli : `"${cli}"`} ${site}`;
  console.log(`Notes is at ${site}

Add this command to your MCP client as a stdio server:

  ${command}

In Claude Code, for one:

  claude mcp add notes -- ${command}

Then ask your agent to connect to Notes, and type its code under "Connect AI agent".`);
});
