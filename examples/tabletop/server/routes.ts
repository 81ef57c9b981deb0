// Everything that is served over plain HTTP.
import { fileURLToPath } from 'node:url';
import { getConnInfo } from '@hono/node-server/conninfo';
import { serveStatic } from '@hono/node-server/serve-static';
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { secureHeaders } from 'hono/secure-headers';
import type { Accounts } from './accounts.ts';
import type { Database } from './database.ts';

interface Parts {
  site: string;
  db: Database;
  accounts: Accounts;
  tabwire: { fetch(request: Request): Promise<Response> };
  bridgePorts: number[] | undefined;
}

/** The build puts the pages beside the bundled server. */
const root = fileURLToPath(new URL('web', import.meta.url));

const headers = secureHeaders({
  strictTransportSecurity: false,
  contentSecurityPolicy: {
    defaultSrc: ["'self'"],
    // Tabwire probes for a bridge on loopback, and then opens a socket to it.
    connectSrc: ["'self'", 'http://127.0.0.1:*', 'ws://127.0.0.1:*'],
    imgSrc: ["'self'", 'data:', 'blob:'],
    baseUri: ["'none'"],
    frameAncestors: ["'none'"],
  },
});

export function createRoutes({ site, db, accounts, tabwire, bridgePorts }: Parts) {
  return new Hono()
    .all('/tabwire/*', (c) => tabwire.fetch(c.req.raw))
    .get('/.well-known/tabwire.json', (c) => tabwire.fetch(c.req.raw))
    .use(headers)
    .all('/api/auth/*', bodyLimit({ maxSize: 16_384 }), (c) =>
      accounts.handle(c.req.raw, getConnInfo(c).remote.address),
    )
    .get('/api/visit', async (c) => {
      const session = await accounts.sessionOf(c.req.raw.headers);
      return c.json({ user: session?.user, bridgePorts }, 200, { 'cache-control': 'no-store' });
    })
    .get('/images/:id', async (c) => {
      if (!(await accounts.sessionOf(c.req.raw.headers))) return c.text('Sign in to see this image.', 401);
      const image = await db
        .selectFrom('images')
        .selectAll()
        .where('id', '=', c.req.param('id'))
        .executeTakeFirst();
      if (!image) return c.notFound();
      return c.body(Buffer.from(image.base64, 'base64'), 200, {
        'content-type': image.type,
        'cache-control': 'private, max-age=31536000, immutable',
      });
    })
    .get('/assets/*', serveStatic({ root }), (c) => c.notFound())
    .get(
      '*',
      // Cookies and pairings belong to one origin, and people type 127.0.0.1 as often as localhost.
      async (c, next) => {
        const { origin, pathname, search } = new URL(c.req.url);
        if (origin !== site) return c.redirect(site + pathname + search);
        c.header('cache-control', 'no-cache');
        await next();
      },
      serveStatic({ root, path: 'index.html' }),
    );
}
