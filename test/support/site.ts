// A web app for one test: any path is a page with the built library, under a strict policy.
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { createTabwireServer } from '../../dist/node/server.js';
import { freePorts } from './ports.ts';
import { listening, scratch } from './scratch.ts';
import { startRedis } from './services.ts';

/** `plain` has no server. The others have accounts; on `two-nodes`, bridges and tabs reach different nodes. */
export type Setup = 'plain' | 'accounts' | 'relay' | 'two-nodes';

export interface SiteOptions {
  setup?: Setup;
  /** Runs in the page, and returns more options for `createTabwire`. */
  options?: () => object;
  /** Runs in the page after the fixture's tools are added. Pages under /bare get no tools at all. */
  tools?: (agent: any, kit: any) => unknown;
  /** Tool descriptors for the manifest. */
  manifestTools?: object[];
  ports?: number[];
  /** The page's host name, which the browser must resolve to 127.0.0.1. */
  host?: string;
  policy?: string;
  /** The folder of the built tab library, if not this checkout's. */
  library?: string;
  /** More options for `createTabwireServer`. */
  server?: object;
}

const strictPolicy =
  "default-src 'none'; script-src 'self'; img-src 'self' data: blob:; require-trusted-types-for 'script'; " +
  "connect-src 'self' http://127.0.0.1:* ws://127.0.0.1:*";

export { freePorts };

/** The cookie `user=ada` signs in as `ada`. */
export function authenticate(request: Request) {
  const id = /user=(\w+)/.exec(request.headers.get('cookie') ?? '')?.[1];
  return id ? { id, name: id.toUpperCase() } : null;
}

const scopes = { read: 'Read your notes', write: 'Change your notes' };

export async function startSite(given: SiteOptions = {}) {
  const { setup = 'plain', manifestTools = [], policy = strictPolicy } = given;
  const ports = given.ports ?? (await freePorts(2));
  const home = scratch();
  const http = createServer();
  const port = await listening(http);
  const url = `http://${given.host ?? '127.0.0.1'}:${port}`;

  const redis = setup === 'two-nodes' ? await startRedis() : undefined;
  if (redis) onTestFinished(() => redis.stop());
  const events: object[] = [];
  const serverOptions = {
    site: url,
    name: 'Fixture',
    database: join(home, 'server.sqlite'),
    redis: redis?.url,
    tools: manifestTools,
    onEvent: (event: object) => events.push(event),
    authenticate,
    scopes,
    ports,
    ...given.server,
  };
  const nodes: any[] = [];
  for (let count = { plain: 0, accounts: 1, relay: 1, 'two-nodes': 2 }[setup]; count > 0; count--) {
    nodes.push(await createTabwireServer(serverOptions));
  }
  onTestFinished(async () => void (await Promise.all(nodes.map((node) => node.close()))));
  const nodeFor = (request: any) => nodes.at(request.headers.authorization ? 0 : -1);

  const script = `import * as kit from '/kit/tab.js';
    import { addFixtureTools } from '/fixture.js';
    const options = { app: 'Fixture', ports: ${JSON.stringify(ports)}, ${nodes[0] ? "server: '/tabwire'," : ''} ...(${given.options})?.() };
    const agent = kit.createTabwire(options);
    if (!location.pathname.startsWith('/bare')) {
      addFixtureTools(agent);
      await (${given.tools})?.(agent, kit);
    }
    document.querySelector('#connect').onclick = () => agent.openDialog();
    window.agent = agent;`;

  const site = {
    url,
    port,
    ports,
    setup,
    http,
    events,
    redis,
    serverOptions,
    /** The Tabwire home of this site's bridges. */
    home,
    server: nodes[0],
    /** Setting this is a deploy. */
    library: given.library ?? fileURLToPath(new URL('../../dist/browser', import.meta.url)),
    /** Every path that was asked for, with its query. */
    requests: [] as string[],
    /** Set this to answer Tabwire's routes in the server's place. */
    intercept: undefined as ((request: any, response: any) => unknown) | undefined,
    async key(account = 'ada', held = Object.keys(scopes)): Promise<{ id: string; key: string }> {
      await site.server.setAgentAccess(account, true);
      return site.server.keys.create({ account, name: 'laptop', scopes: held });
    },
  };

  async function page(path: string): Promise<[string, string | Buffer]> {
    const file = (from: string) => readFile(new URL(from, import.meta.url));
    if (path === '/app.js') return ['text/javascript', script];
    if (path === '/fixture.js') return ['text/javascript', await file('fixture.js')];
    if (path.startsWith('/kit/'))
      return ['text/javascript', await readFile(join(site.library, path.slice(5)))];
    if (path === '/.well-known/tabwire.json') {
      return [
        'application/json',
        JSON.stringify({ format: 1, name: 'Fixture', ports, tools: manifestTools }),
      ];
    }
    return [
      'text/html',
      `<!doctype html><html lang="en"><meta charset="utf-8"><title>Page ${encodeURI(path)}</title>
      <link rel="icon" href="data:,"><script type="module" src="/app.js"></script>
      <main><h1>Fixture</h1><button id="connect">Connect AI agent</button></main>`,
    ];
  }

  http.on('request', (request, response) => {
    site.requests.push(request.url ?? '');
    const serve = async () => {
      const [type, body] = await page(new URL(request.url ?? '', url).pathname);
      response.writeHead(200, { 'content-type': type, 'content-security-policy': policy }).end(body);
    };
    if (site.intercept && request.url?.startsWith('/tabwire/')) site.intercept(request, response);
    else if (nodes[0]) nodeFor(request).handle(request, response, serve);
    else void serve();
  });
  http.on('upgrade', (request, socket, head) => {
    site.requests.push(request.url ?? '');
    if (site.intercept || !nodeFor(request)?.upgrade(request, socket, head)) socket.destroy();
  });
  return site;
}

export type Site = Awaited<ReturnType<typeof startSite>>;
