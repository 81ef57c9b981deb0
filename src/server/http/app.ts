// All of the server but the relay, as one function from Request to Response. It keeps no state.
import { Hono } from 'hono';
import { refusalFor, type Services } from '../admission.ts';
import { loginRoutes } from '../login/routes.ts';
import { Refusal } from '../refusal.ts';
import { accountRoutes } from './account-routes.ts';
import { keyRoutes } from './key-routes.ts';

export function createFetch(services: Services): (request: Request) => Promise<Response> {
  const { config } = services;
  const app = new Hono();

  app.use(async (c, next) => {
    c.header('cache-control', 'no-store');
    c.header('x-content-type-options', 'nosniff');
    await next();
  });

  app.get(config.manifest.path, (c) =>
    c.body(config.manifest.json, 200, { 'content-type': 'application/json' }),
  );
  app.route(`${config.path}/account`, accountRoutes(services));
  app.route(`${config.path}/login`, loginRoutes(services));
  app.route(config.path, keyRoutes(services));

  app.notFound((c) => c.json(new Refusal('not-found', 'Tabwire has no such route.').body, 404));
  app.onError((error, c) => {
    const { body, status } = refusalFor(config, error);
    if (status === 429) c.header('retry-after', '60');
    return c.json(body, status);
  });

  return async (request) => app.fetch(request);
}
