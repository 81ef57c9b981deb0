// The benchmark's web app, in a process of its own. It tells its parent where it listens.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tools } from './page/tools.js';

/**
 * With a `database` it has accounts. With `otherNode`, bridges are sent to that node's relay,
 * which must have been given this one's address as `site`.
 */
const { port = 0, site, ports, database, redis, otherNode, screenshot } = JSON.parse(process.argv[2]);
const http = createServer();
await once(http.listen(port, '127.0.0.1'), 'listening');
const url = `http://127.0.0.1:${http.address().port}`;

const descriptors = tools.map(({ run, ...descriptor }) => descriptor);
const startServer = async (more) =>
  (await import('../dist/node/server.js')).createTabwireServer({
    site: site ?? url,
    name: 'Benchmark',
    authenticate: () => ({ id: 'ada', name: 'Ada' }),
    scopes: { all: 'Use every tool' },
    tools: descriptors,
    database,
    ports,
    ...more,
  });
const server = database && (await startServer({ redis }));
const forBridges = otherNode ? await startServer({ relay: `${otherNode}/tabwire/relay` }) : server;

const options = JSON.stringify({ ports, screenshot, server: server && '/tabwire' });
const script = (path, type = 'module') => `<script type="${type}" src="${path}"></script>`;
const scripts = {
  '/ours': `<script type="importmap">{"imports":{"tabwire/tab":"/library/tab.js"}}</script>${script('/page/tabwire.js')}`,
  '/floor': script('/page/floor.js'),
  '/peer': [
    script('/global/index.iife.js', 'text/javascript'),
    script('/page/peer.js'),
    '<script defer src="/relay/embed.js"></script>',
  ].join(''),
};
const folders = {
  page: 'page',
  library: '../dist/browser',
  global: 'node_modules/@mcp-b/global/dist',
  relay: 'node_modules/@mcp-b/webmcp-local-relay/dist/browser',
};

const article = `<p>${'Some words, so that a screenshot has something to show. '.repeat(8)}</p>`.repeat(12);

async function answer(path) {
  if (path === '/.well-known/tabwire.json')
    return ['application/json', JSON.stringify({ format: 1, name: 'Benchmark', ports, tools: descriptors })];
  if (scripts[path]) {
    const head =
      '<!doctype html><meta charset="utf-8"><title>Benchmark</title><link rel="icon" href="data:,">';
    const body = `<body data-options='${options}'><button id="connect">Connect</button>${article}`;
    return ['text/html', head + body + scripts[path]];
  }
  const [, folder, ...rest] = path.split('/');
  const file = await readFile(new URL([folders[folder], ...rest].join('/'), import.meta.url));
  return [path.endsWith('.html') ? 'text/html' : 'text/javascript', file, 'max-age=3600'];
}

http.on('request', (request, response) => {
  const serve = () =>
    answer(new URL(request.url, url).pathname).then(
      ([type, body, cache = 'no-cache']) =>
        response.writeHead(200, { 'content-type': type, 'cache-control': cache }).end(body),
      () => response.writeHead(404).end(),
    );
  if (server) (request.headers.authorization ? forBridges : server).handle(request, response, serve);
  else void serve();
});
http.on('upgrade', (request, socket, head) => server?.upgrade(request, socket, head) || socket.destroy());

await server?.setAgentAccess('ada', true);
const made = await server?.keys.create({ account: 'ada', name: 'benchmark', scopes: ['all'] });
process.on('disconnect', () => process.exit());
process.send({ url, key: made?.key });
