// `tabwire serve`: the server as a sidecar, for apps that are not written for Node.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import * as z from 'zod/mini';
import { checkManifest } from '../bridge/manifest.ts';
import { readText } from '../protocol/body.ts';
import { messageOf } from '../protocol/failure.ts';
import { limits } from '../protocol/limits.ts';
import { parse } from '../protocol/messages.ts';
import { createTabwireServer, type RelayMetrics, type ServerEvent } from '../server/index.ts';

export interface ServeFlags {
  authUrl: string;
  host: string;
  port: number;
  origin?: string[];
  scope?: string[];
  manifest?: string;
  signIn?: string;
  database?: string;
  redis?: string;
  relay: boolean;
  imports: boolean;
}

const authReply = z.nullable(z.object({ id: z.union([z.string(), z.int()]), name: z.string() }));

/** Asks the app who a request's cookie belongs to. Whatever is not a clear answer is an outage. */
function authenticateBy(authUrl: string, site: URL) {
  if (!/^https?:\/\//.test(authUrl) || !URL.canParse(authUrl)) {
    throw new Error('--auth-url must be a whole URL, such as http://127.0.0.1:8000/whoami');
  }
  return async ({ headers }: Request) => {
    const response = await fetch(authUrl, {
      headers: {
        accept: 'application/json',
        cookie: headers.get('cookie') ?? '',
        'x-forwarded-host': site.host,
        'x-forwarded-proto': site.protocol.slice(0, -1),
      },
      redirect: 'manual',
      signal: AbortSignal.timeout(limits.requestMs),
    }).catch((error) => {
      throw new Error(`--auth-url cannot be reached: ${messageOf(error.cause ?? error)}`);
    });
    const text = (await readText(response, limits.requestBytes)) ?? '';
    if (response.status === 401 || response.status === 403) return null;
    const account = response.ok ? parse(authReply, text) : undefined;
    if (account !== undefined) return account && { id: String(account.id), name: account.name };
    throw new Error(
      `--auth-url answered with status ${response.status}. It must give {"id", "name"} as JSON, or 401.`,
    );
  };
}

function readScope(flag: string): [string, string] {
  const [, name, wording] = /^\s*([^=\s]+)\s*=\s*(.+)$/.exec(flag) ?? [];
  if (name && wording) return [name, wording];
  throw new Error(`Write --scope as name=wording, such as "notes:write=Change your notes", not "${flag}".`);
}

async function readManifest(site: URL, path: string) {
  try {
    const json = new TextDecoder().decode(await readFile(path));
    const { name, tools, ports, connect } = checkManifest(site, JSON.parse(json));
    return { name, tools, ports, connect: connect?.href };
  } catch (error) {
    throw new Error(`${path} is not a usable manifest. ${messageOf(error)}`);
  }
}

/** Prometheus's text format. */
function exposition(relay: RelayMetrics, events: Map<string, number>): string {
  const family = (name: string, type: string, help: string, samples: [labels: string, value: number][]) => [
    `# HELP tabwire_${name} ${help}`,
    `# TYPE tabwire_${name} ${type}`,
    ...samples.map(([labels, value]) => `tabwire_${name}${labels} ${value}`),
  ];
  const lines = [
    family('relay_sockets', 'gauge', 'Sockets on this node.', [
      ['{party="tab"}', relay.tabs],
      ['{party="bridge"}', relay.bridges],
    ]),
    family('relay_peers', 'gauge', 'Other nodes that this one hears.', [['', relay.peers]]),
    family('relay_frames_total', 'counter', 'Frames read.', [['', relay.frames]]),
    family('relay_bytes_total', 'counter', 'Bytes read.', [['', relay.bytes]]),
    family(
      'events_total',
      'counter',
      'Events, by type.',
      Array.from(events, ([type, count]) => [`{type="${type}"}`, count]),
    ),
  ];
  return `${lines.flat().join('\n')}\n`;
}

export async function serve(site: URL, flags: ServeFlags): Promise<void> {
  const { origin: origins, signIn, database, redis, relay, imports } = flags;
  const log = (entry: object) => console.log(JSON.stringify({ time: new Date(), ...entry }));
  const events = new Map<string, number>();
  const server = await createTabwireServer({
    ...(flags.manifest && (await readManifest(site, flags.manifest))),
    ...{ site, origins, signIn, database, redis, relay, imports },
    authenticate: authenticateBy(flags.authUrl, site),
    scopes: Object.fromEntries((flags.scope ?? []).map(readScope)),
    onEvent(event: ServerEvent) {
      events.set(event.type, (events.get(event.type) ?? 0) + 1);
      // Anyone can cause a refusal, so those are only counted.
      if (event.type !== 'refused') log(event);
    },
  });

  async function answerOperator(path: string | undefined, response: ServerResponse): Promise<void> {
    if (path === '/healthz') {
      // Without Redis a node is still of use, so only the database decides the status.
      const health = await server.health();
      response.writeHead(health.database ? 200 : 503, { 'content-type': 'application/json' });
      response.end(JSON.stringify(health));
    } else if (path === '/metrics') {
      response.writeHead(200, { 'content-type': 'text/plain; version=0.0.4' });
      response.end(exposition(server.metrics(), events));
    } else response.writeHead(404).end();
  }

  const underWay = new Set<Promise<unknown>>();
  const timeouts = {
    headersTimeout: limits.requestMs,
    requestTimeout: limits.requestMs,
    connectionsCheckingInterval: limits.requestMs / 10,
  };
  const http = createServer(timeouts, (request, response) => {
    const answered = new Promise((resolve) => response.on('close', resolve));
    underWay.add(answered);
    void answered.then(() => {
      underWay.delete(answered);
      // A connection that was busy when the stop began would otherwise go on bringing requests.
      if (!http.listening) http.closeIdleConnections();
    });
    server.handle(request, response, () => answerOperator(request.url?.split('?')[0], response));
  });
  http.on('upgrade', (request, socket, head) => server.upgrade(request, socket, head) || socket.destroy());
  await once(http.listen(flags.port, flags.host), 'listening').catch((error) => {
    throw new Error(`Cannot listen there (${messageOf(error)}). Choose another --port or --host.`);
  });
  log({ type: 'listening', host: flags.host, port: (http.address() as AddressInfo).port });

  await Promise.race(['SIGTERM', 'SIGINT'].map((signal) => once(process, signal)));
  http.close();
  await Promise.race([Promise.all(underWay), once(AbortSignal.timeout(limits.requestMs), 'abort')]);
  http.closeAllConnections();
  await server.close();
  log({ type: 'stopped' });
}
