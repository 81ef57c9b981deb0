import { createServer, type RequestListener } from 'node:http';
import { expect, onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { decode, encode } from '../../src/protocol/bytes.ts';
import { type Clock, systemClock } from '../../src/protocol/clock.ts';
import type { Pipe } from '../../src/protocol/pipe.ts';
import type { ServerEvent, TabwireServerOptions } from '../../src/server/index.ts';
import { assemble } from '../../src/server/server.ts';
import { openDatabase } from '../../src/server/store/database.ts';
import { Line } from '../../src/switchboard/line.ts';
import { adopt } from '../../src/switchboard/websocket.ts';
import { listening } from '../support/scratch.ts';

export const scopes = { 'notes:read': 'Read your notes', 'notes:write': 'Change your notes' };

/** The cookie `user=ada` signs in as `ada`. */
export function authenticate(request: Request) {
  const id = /user=(\w+)/.exec(request.headers.get('cookie') ?? '')?.[1];
  return id ? { id, name: id.toUpperCase() } : null;
}

/** Time that moves only when told to. */
export function manualClock() {
  let now = 0;
  const start = Date.UTC(2027, 0, 1);
  const timers = new Set<{ at: number; action(): unknown }>();
  return {
    now: () => now,
    date: () => start + now,
    soon: queueMicrotask,
    after(ms: number, action: () => unknown) {
      const timer = { at: now + ms, action };
      timers.add(timer);
      return () => timers.delete(timer);
    },
    async advance(ms: number) {
      now += ms;
      for (const timer of [...timers]) if (timer.at <= now && timers.delete(timer)) await timer.action();
    },
  };
}

/** An HTTP server for the length of one test. */
export async function listen(listener?: RequestListener) {
  const http = createServer(listener);
  return { http, url: `http://127.0.0.1:${await listening(http)}` };
}

/** Requests as a tab (`user`) or a bridge (`key`) makes them, to one node of a site. */
export function clientOf(url: string, site = url) {
  const headersOf = ({ user, key, headers }: any) => ({
    ...(user && { cookie: `user=${user}`, origin: site }),
    ...(key && { authorization: `Bearer ${key}` }),
    ...headers,
  });

  async function call(route: string, { body, ...as }: any = {}) {
    const [method, path] = route.split(' ');
    const response = await fetch(`${url}/tabwire${path}`, {
      method,
      headers: { 'content-type': 'application/json', ...headersOf(as) },
      body: typeof body === 'string' ? body : JSON.stringify(body),
    });
    const text = await response.text();
    const isJson = response.headers.get('content-type')?.includes('json');
    return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : text };
  }

  /** Rejects with the status and the error of a refusal. */
  function dial(as: any, query = '') {
    const webSocket = new WebSocket(`${url.replace('http', 'ws')}/tabwire/relay${query}`, {
      headers: headersOf(as),
      autoPong: as.autoPong ?? true,
    });
    onTestFinished(() => webSocket.terminate());
    const party = { webSocket, offers: [] as any[], pipes: [] as ReturnType<typeof watch>[], ended: false };
    return new Promise<typeof party & { line: Line }>((resolve, reject) => {
      webSocket.on('error', reject);
      webSocket.on('unexpected-response', async (_, response) => {
        reject(new Error(`${response.statusCode} ${JSON.parse((await response.toArray()).join('')).error}`));
      });
      webSocket.on('open', () => {
        const listener = {
          offers: (offers: any[]) => Object.assign(party, { offers }),
          opened: (pipe: Pipe, origin: string) => party.pipes.push(watch(pipe, origin)),
          ended: () => Object.assign(party, { ended: true }),
        };
        const line = adopt(webSocket, (socket) => new Line(socket, manualClock(), listener));
        resolve(Object.assign(party, { line }));
      });
    });
  }

  return {
    call,
    dial,
    /** Turns access on, makes a key and starts a session. */
    async session(user: string) {
      await call('PUT /account/access', { user, body: { access: true } });
      const made = await call('POST /account/keys', {
        user,
        body: { name: 'laptop', scopes: ['notes:read'] },
      });
      const { key, id: keyId } = made.body;
      const started = await call('POST /sessions', { key, body: { agent: 'Agent', relay: true } });
      expect(started.status).toBe(200);
      return { ...started.body, user, key, keyId };
    },
    async bridge({ id, key }: any) {
      const bridge = await dial({ key }, `?session=${id}`);
      bridge.line.offer(offerOf(id));
      return bridge;
    },
  };
}

export const offerOf = (session: string) => ({
  version: 1,
  session,
  agent: 'Agent',
  keyed: true,
  remembers: [],
});

export function watch(pipe: Pipe, origin?: string) {
  const seen = {
    pipe,
    origin,
    frames: [] as string[],
    closed: false,
    send: (text: string) => pipe.send([encode(text)]),
  };
  pipe.listen({
    frame: (bytes) => seen.frames.push(decode(bytes)),
    closed: () => Object.assign(seen, { closed: true }),
  });
  return seen;
}

type Party = Awaited<ReturnType<ReturnType<typeof clientOf>['dial']>>;

/** Waits for the offer, opens a pipe, and proves it both ways. */
export async function connect(tab: Party, bridge: Party, session: string) {
  await expect.poll(() => tab.offers.map((offer) => offer.session)).toContain(session);
  const before = bridge.pipes.length;
  const near = watch(tab.line.open(session));
  near.send('ping');
  await expect.poll(() => bridge.pipes[before]?.frames).toEqual(['ping']);
  const far = bridge.pipes[before];
  far.send('pong');
  await expect.poll(() => near.frames).toEqual(['pong']);
  return { near, far };
}

/** A server on a port of its own, for the length of one test. */
export async function startNode(options: Partial<TabwireServerOptions> = {}, clock: Clock = systemClock) {
  const { http, url } = await listen();
  const site = String(options.site ?? url);
  const events: ServerEvent[] = [];
  const onEvent = (event: ServerEvent) => events.push(event);
  const server = await assemble(
    { site, authenticate, scopes, database: ':memory:', onEvent, ...options },
    clock,
  );
  http.on('request', server.handle);
  http.on('upgrade', (request, socket, head) => server.upgrade(request, socket, head) || socket.destroy());
  onTestFinished(() => server.close());
  return { server, http, url, site, events, ...clientOf(url, site) };
}

/** Every row of every table, as JSON. */
export async function dump(database: string): Promise<string> {
  const { db } = await openDatabase(database);
  const tables = await db.introspection.getTables();
  const rows = await Promise.all(
    tables.map(({ name }) =>
      db
        .selectFrom(name as any)
        .selectAll()
        .execute(),
    ),
  );
  await db.destroy();
  return JSON.stringify(rows);
}

/** One node on a manual clock, with a pipe between a tab and a bridge of ada's. */
export async function paired(options = {}) {
  const clock = manualClock();
  const node = await startNode(options, clock);
  const session = await node.session('ada');
  const [tab, bridge] = [await node.dial({ user: 'ada' }), await node.bridge(session)];
  return { node, clock, session, tab, bridge, ...(await connect(tab, bridge, session.id)) };
}
