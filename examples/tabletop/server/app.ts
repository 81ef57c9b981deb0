import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { getRequestListener } from '@hono/node-server';
import { createAccounts } from './accounts.ts';
import { createAgentServer } from './agents.ts';
import { openDatabase } from './database.ts';
import { publishSample } from './lobby/sample.ts';
import { Rooms } from './rooms.ts';
import { createRoutes } from './routes.ts';
import type { Settings } from './settings.ts';
import { createSockets, livePath } from './sockets.ts';

/** Starts Tabletop on loopback, and returns its address. */
export async function startTabletop(settings: Settings) {
  const { port, dataFolder, bridgePorts } = settings;
  mkdirSync(dataFolder, { recursive: true, mode: 0o700 });
  const db = openDatabase(join(dataFolder, 'tabletop.sqlite'));
  await publishSample(db);

  // With PORT=0 the address is known only after listening. Browsers that come too early try again.
  const server = createServer((_, response) => response.writeHead(503, { 'retry-after': '1' }).end());
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const site = new URL(`http://localhost:${(server.address() as AddressInfo).port}`).origin;

  const sockets = createSockets(new Rooms(db));
  const secretFile = join(dataFolder, 'cookie-secret');
  const accounts = await createAccounts({ site, db, secretFile, onSignOut: sockets.signOut });
  const tabwire = await createAgentServer(site, accounts, settings);
  const respond = getRequestListener(createRoutes({ site, db, accounts, tabwire, bridgePorts }).fetch);

  server.removeAllListeners('request').on('request', respond);

  server.on('upgrade', (request, stream, head) => {
    stream.on('error', () => stream.destroy());
    if (request.url?.startsWith('/tabwire/')) return tabwire.upgrade(request, stream, head);
    if (!request.url?.startsWith(livePath) || request.headers.origin !== site) {
      return stream.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    }
    accounts
      .sessionOf(new Headers({ cookie: request.headers.cookie ?? '' }))
      .then((session) => sockets.accept(request, stream, head, session))
      .catch(() => stream.destroy());
  });

  return site;
}
