// What a signed-in person's tabs ask. The shapes are in protocol/api.ts and protocol/settings-api.ts.
import { Hono } from 'hono';
import * as z from 'zod/mini';
import { type AccountReply, accountSession, fileNameHeader } from '../../protocol/api.ts';
import { id } from '../../protocol/messages.ts';
import { accessRequest, keyRequest, type SettingsReply, sessionInfo } from '../../protocol/settings-api.ts';
import { admitPerson, type Services } from '../admission.ts';
import { Refusal } from '../refusal.ts';
import type { Account } from '../types.ts';
import { readId, readJson } from './input.ts';

const importRequest = z.object({ session: id, url: z.string() });

export function accountRoutes({ config, store }: Services) {
  const { accounts, keys, sessions } = store;
  const routes = new Hono<{ Variables: { account: Account } }>();
  // A page on another of the app's origins has its cookie there, so it must not be sent to the site's.
  const isOwn = config.relay?.host === config.site.host;
  const relay = (isOwn ? config.relay?.pathname : config.relay?.href) ?? null;
  const overview = async (account: Account) => ({
    account,
    access: await accounts.hasAccess(account.id),
    scopes: config.scopes,
  });

  routes.use(async (c, next) => {
    c.set('account', await admitPerson(config, c.req.raw));
    await next();
  });

  routes.get('/', async (c) => {
    const live = await sessions.list(c.var.account.id);
    return c.json({
      ...(await overview(c.var.account)),
      relay,
      sessions: live.map((session) => accountSession.parse(session)),
    } satisfies AccountReply);
  });

  routes.get('/settings', async (c) => {
    const account = c.var.account.id;
    return c.json({
      ...(await overview(c.var.account)),
      site: config.site.href.replace(/\/$/, ''),
      keys: await keys.list({ account }),
      // Parsing leaves out whatever the schema does not name, such as the pass.
      sessions: (await sessions.list(account)).map((session) => sessionInfo.parse(session)),
    } satisfies SettingsReply);
  });

  // Taking a permission away is never rate-limited: a stolen key could otherwise use up the allowance.
  routes.put('/access', async (c) => {
    await accounts.setAccess(c.var.account.id, (await readJson(c, accessRequest)).access);
    return c.body(null, 204);
  });

  routes.post('/keys', async (c) => {
    const account = c.var.account.id;
    const request = await readJson(c, keyRequest);
    await accounts.spend(account, 'keysPerMinute');
    return c.json(await keys.create({ ...request, account }));
  });

  routes.delete('/keys/:id', async (c) => {
    const revoked = await keys.revoke({ account: c.var.account.id, id: readId(c.req.param('id')) });
    if (!revoked) throw new Refusal('not-found', 'That key has been revoked already.');
    return c.body(null, 204);
  });

  routes.delete('/sessions/:id', async (c) => {
    await sessions.end(readId(c.req.param('id')), { account: c.var.account.id });
    return c.body(null, 204);
  });

  routes.post('/imports', async (c) => {
    const account = c.var.account.id;
    const { session, url } = await readJson(c, importRequest);
    if (!config.importRanges) throw new Refusal('forbidden', 'This app does not import from URLs.');
    if (!(await sessions.list(account)).some(({ id }) => id === session)) {
      throw new Refusal('forbidden', 'The session has ended.');
    }
    await accounts.spend(account, 'importsPerMinute');
    const { download } = await import('../imports/download.ts');
    const file = await download(url, { alsoAllow: config.importRanges, signal: c.req.raw.signal });
    config.emit({ type: 'imported', account, bytes: file.size });
    return c.body(file.body, 200, {
      'content-type': file.type,
      'content-length': String(file.size),
      // A stranger's bytes, from the app's origin: no browser may ever show them as a page.
      'content-disposition': 'attachment',
      'content-security-policy': 'sandbox',
      [fileNameHeader]: encodeURIComponent(file.name),
    });
  });

  return routes;
}
