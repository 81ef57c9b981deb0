import { spawn } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { getRequestListener } from '@hono/node-server';
import { expect, onTestFinished, test } from 'vitest';
import { createTabwireServer } from '../../dist/node/server.js';
import { loginCode } from '../../src/protocol/key-api.ts';
import { repository } from '../cli/command.ts';
import { startAgent } from '../support/agent.ts';
import { sharedBrowser } from '../support/browser.ts';
import { openPage, pair } from '../support/person.ts';
import { scratch } from '../support/scratch.ts';
import { freePorts, startSite } from '../support/site.ts';
import { authenticate, clientOf, connect, listen, scopes } from './harness.ts';

const profile = sharedBrowser();
const manual = readFileSync(join(repository, 'docs/accounts.md'), 'utf8');

/** Approves a login by the form, and collects its key as the terminal would. */
async function logIn(url: string): Promise<string> {
  const secret = 'a'.repeat(64);
  const approved = fetch(`${url}/tabwire/login`, {
    method: 'POST',
    headers: { cookie: 'user=ada', origin: url },
    body: new URLSearchParams({ code: loginCode(secret), name: 'läptop', access: 'on' }),
  });
  let key: string;
  const claim = async () =>
    (key ??= (await clientOf(url).call('POST /login/claim', { body: { secret } })).body?.key);
  await expect.poll(claim).toMatch(/^tw_/);
  expect(await (await approved).text()).toContain('“läptop” is approved');
  return key;
}

test.each(['Plain Node', 'Express', 'Hono'])(
  'the recipe for %s runs as the manual gives it',
  async (heading) => {
    const [port] = await freePorts(1);
    const url = `http://127.0.0.1:${port}`;
    const cwd = scratch({
      'package.json': '{"type": "module"}',
      'app.js': new RegExp(`### ${heading}\n+\`\`\`js\n([^]*?)\`\`\``).exec(manual)[1],
      'tabwire.js': `
      import { createTabwireServer } from '${new URL('../../dist/node/server.js', import.meta.url)}';
      const options = ${JSON.stringify({ site: url, scopes })};
      export const tabwire = await createTabwireServer({ ...options, authenticate: ${authenticate} });`,
    });
    symlinkSync(join(repository, 'node_modules'), join(cwd, 'node_modules'), 'junction');
    const app = spawn(process.execPath, ['app.js'], { cwd, env: { PORT: String(port) }, stdio: 'inherit' });
    onTestFinished(() => void app.kill());
    await expect.poll(async () => (await fetch(url)).text()).toBe('Your app');

    expect(await (await fetch(`${url}/.well-known/tabwire.json`)).json()).toMatchObject({
      server: '/tabwire',
    });
    const client = clientOf(url);
    expect((await client.call('GET /key', { key: await logIn(url) })).body).toMatchObject({ access: true });
    const session = await client.session('ada');
    const bridge = await client.bridge(session);
    await connect(await client.dial({ user: 'ada' }), bridge, session.id);
    expect((await client.call(`DELETE /account/keys/${session.keyId}`, { user: 'ada' })).status).toBe(204);
    await expect.poll(() => bridge.ended).toBe(true);
  },
);

test('fetch alone, on a new server for each request, gives login, pairing, imports and revocation', async () => {
  const site = await startSite({
    setup: 'accounts',
    server: { relay: false, imports: { alsoAllow: ['127.0.0.1/32'] } },
    tools: (agent) =>
      agent.tool({
        name: 'read',
        description: 'Read.',
        effect: 'read',
        files: { file: {} },
        run: ({ file }) => file.text(),
      }),
  });
  const once = async (request: Request) => {
    const server = await createTabwireServer(site.serverOptions);
    return server.fetch(request).finally(server.close);
  };
  site.intercept = getRequestListener(once, { overrideGlobalObjects: false });
  const key = await logIn(site.url);
  const agent = await startAgent(site, { key });
  await pair(await openPage(await profile(), site), agent);
  const files = await listen((_, response) => response.end('from afar'));
  expect(await agent.call('read', { file: { url: `${files.url}/a.txt` } })).toBe('from afar');

  expect(await (await startAgent(site, { key, args: ['--relay'] })).error('session_connect')).toMatch(
    /^no-relay/,
  );
  await clientOf(site.url).call('DELETE /key', { key });
  expect(await agent.error('session_connect')).toMatch(/^key-invalid/);
  expect(site.requests.join()).not.toContain('relay');
});

test('a relay that runs elsewhere, on the same database, serves the bridge and the tab', async () => {
  const elsewhere = await listen();
  const relay = `${elsewhere.url.replace('http', 'ws')}/tabwire/relay`;
  const site = await startSite({ setup: 'relay', server: { relay } });
  const server = await createTabwireServer(site.serverOptions);
  onTestFinished(server.close);
  elsewhere.http.on('upgrade', server.upgrade);
  const agent = await startAgent(site);
  await pair(await openPage(await profile(), site), agent);
  expect(await agent.call('echo', { text: 'hello' })).toBe('hello');
  expect(server.metrics()).toMatchObject({ tabs: 1, bridges: 1 });
});
