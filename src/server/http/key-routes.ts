// What a bridge asks with its key. The shapes are in protocol/key-api.ts.
import { Hono } from 'hono';
import { heartbeatRequest, sessionRequest } from '../../protocol/key-api.ts';
import { admitKey, findKey, type Services } from '../admission.ts';
import { readId, readJson } from './input.ts';

export function keyRoutes({ config, store }: Services) {
  const { accounts, keys, sessions } = store;
  const routes = new Hono();

  routes.get('/key', async (c) => {
    const { name, scopes, access } = await findKey(store, c.req.raw);
    return c.json({ name, scopes, access });
  });

  routes.delete('/key', async (c) => {
    await keys.revoke(await findKey(store, c.req.raw));
    return c.body(null, 204);
  });

  routes.post('/sessions', async (c) => {
    const owner = await admitKey(store, c.req.raw);
    const request = await readJson(c, sessionRequest);
    await accounts.spend(owner.account, 'sessionsPerMinute');
    const { id, pass } = await sessions.start(owner, request);
    const relay = request.relay && config.relay ? new URL(config.relay) : null;
    relay?.searchParams.set('session', id);
    return c.json({ id, pass, relay });
  });

  routes.put('/sessions/:id', async (c) => {
    const owner = await admitKey(store, c.req.raw);
    const counts = await readJson(c, heartbeatRequest);
    await accounts.spend(owner.account, 'heartbeatsPerMinute');
    await sessions.heartbeat(readId(c.req.param('id')), owner, counts);
    return c.body(null, 204);
  });

  routes.delete('/sessions/:id', async (c) => {
    const owner = await admitKey(store, c.req.raw);
    await sessions.end(readId(c.req.param('id')), owner);
    return c.body(null, 204);
  });

  return routes;
}
