import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { connect } from 'node:net';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { openWebSocket, request } from '../../src/bridge/net.ts';
import { proxyFor } from '../../src/bridge/route.ts';
import { listening, scratchHome, setEnv } from '../support/scratch.ts';

/** A site with a certificate of its own making, and a proxy that alone knows it as notes.test. */
async function office({ refuse = '' } = {}) {
  const home = scratchHome();
  const names = 'subjectAltName=DNS:notes.test,IP:127.0.0.1';
  const args = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext ${names}`;
  execFileSync('openssl', [...args.split(' '), '-keyout', 'key.pem', '-out', 'ca.pem'], {
    cwd: home,
    stdio: 'pipe',
  });
  const [key, cert] = ['key.pem', 'ca.pem'].map((name) => readFileSync(join(home, name)));

  const site = createTlsServer({ key, cert }, (asked, reply) => reply.end(asked.headers.authorization));
  new WebSocketServer({ server: site }).on('connection', (socket, asked) =>
    socket.send(asked.headers.authorization),
  );
  const port = await listening(site);

  const tunnels = [];
  const proxy = createServer().on('connect', (asked, client) => {
    const tunnel = { to: asked.url, ended: false, ...asked.headers };
    tunnels.push(tunnel);
    client.on('end', () => Object.assign(tunnel, { ended: true }));
    if (refuse) return client.resume().write(refuse);
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    client.pipe(connect(port, '127.0.0.1').on('error', () => {})).pipe(client);
  });
  const configure = (settings) => writeFileSync(join(home, 'config.json'), JSON.stringify(settings));
  return { home, port, tunnels, configure, proxy: `127.0.0.1:${await listening(proxy)}` };
}

async function bothWays(host: string) {
  const headers = { authorization: 'Bearer k' };
  const socket = await openWebSocket(`wss://${host}/`, headers);
  const [message] = await once(socket, 'message');
  socket.terminate();
  return [String(message), await (await request(`https://${host}/`, { headers })).text()];
}

test('sends a method, headers and a body, and returns a redirect without following it', async () => {
  const seen = [];
  const port = await listening(
    createServer(async (asked, reply) => {
      seen.push([asked.method, asked.url, asked.headers['x-note'], (await asked.toArray()).join('')]);
      reply.writeHead(asked.method === 'POST' ? 307 : 204, { location: '/elsewhere' }).end();
    }),
  );
  const url = `http://127.0.0.1:${port}/a?b`;
  const reply = await request(url, { method: 'POST', headers: { 'x-note': 'n' }, body: 'é' });
  expect([reply.status, reply.headers.get('location')]).toEqual([307, '/elsewhere']);
  expect(seen).toEqual([['POST', '/a?b', 'n', 'é']]);
  expect((await request(url, { method: 'DELETE' })).status).toBe(204);
});

test('a message sent with the upgrade waits for its listener', async () => {
  const server = createServer();
  new WebSocketServer({ server }).on('connection', (socket) => socket.send('first'));
  const socket = await openWebSocket(`ws://127.0.0.1:${await listening(server)}/`);
  await delay(50);
  expect(String((await once(socket, 'message'))[0])).toBe('first');
});

test('an unknown authority is refused with the TLS error and the way to trust it', async () => {
  const { port } = await office();
  const reason = /self.signed certificate.* \(DEPTH_ZERO_SELF_SIGNED_CERT\).*"caFile" in .*config\.json/;
  await expect(request(`https://127.0.0.1:${port}/`)).rejects.toThrow(reason);
  await expect(openWebSocket(`wss://127.0.0.1:${port}/`)).rejects.toThrow(reason);
});

test('the proxy and CA file come from the environment, and the proxy never sees the key', async () => {
  const { home, proxy, tunnels } = await office();
  setEnv({ HTTPS_PROXY: `http://me:p%40ss@${proxy}`, TABWIRE_CA_FILE: join(home, 'ca.pem') });
  expect(await bothWays('notes.test')).toEqual(['Bearer k', 'Bearer k']);
  const tunnel = { to: 'notes.test:443', 'proxy-authorization': `Basic ${btoa('me:p@ss')}` };
  expect(tunnels).toMatchObject([tunnel, tunnel]);
  expect(JSON.stringify(tunnels)).not.toContain('Bearer');
});

test("they also come from Tabwire's own file, and loopback passes the proxy by", async () => {
  const { port, proxy, tunnels, configure } = await office();
  configure({ proxy, caFile: 'ca.pem' });
  expect(await bothWays('notes.test')).toEqual(['Bearer k', 'Bearer k']);
  expect(await bothWays(`127.0.0.1:${port}`)).toEqual(['Bearer k', 'Bearer k']);
  expect(tunnels).toHaveLength(2);
});

test("the site's name is still checked behind a proxy", async () => {
  const { proxy, configure } = await office();
  configure({ proxy, caFile: 'ca.pem' });
  await expect(request('https://other.test/')).rejects.toThrow(/other\.test.*not in the cert's altnames/);
});

test("a proxy's refusal is not taken for the site's answer, and its password is not shown", async () => {
  const { proxy, configure } = await office({ refuse: 'HTTP/1.1 404 No\r\ncontent-length: 0\r\n\r\n' });
  configure({ proxy: `http://me:secret@${proxy}` });
  const message = `Could not reach notes.test: The proxy ${proxy} refused the connection with status 404.`;
  await expect(request('https://notes.test/')).rejects.toMatchObject({ message });
  await expect(openWebSocket('wss://notes.test/')).rejects.toMatchObject({ message });
});

test('a request can be aborted while its proxy stays silent', async () => {
  const { proxy, tunnels, configure } = await office({ refuse: 'HTTP' });
  configure({ proxy });
  const controller = new AbortController();
  const reply = request('https://notes.test/', { signal: controller.signal });
  await expect.poll(() => tunnels).toHaveLength(1);
  controller.abort();
  await expect(reply).rejects.toThrow(/aborted/);
  await expect.poll(() => tunnels[0].ended).toBe(true);
  await expect(request('https://notes.test/', { signal: AbortSignal.timeout(50) })).rejects.toThrow(
    /No answer came in time/,
  );
});

test.each([
  ['{"caFile": "C:\\certs\\ca.pem"}', /Mend .*config\.json.*backslash/],
  ['{"cafile": "ca.pem"}', /Mend .*config\.json/],
  ['\ufeff{"caFile": "gone.pem"}', /CA file cannot be read.*gone\.pem/],
  ['{"caFile": "config.json"}', /holds no PEM certificate/],
])('the settings %s are refused by name', async (text, reason) => {
  const { home, port } = await office();
  writeFileSync(join(home, 'config.json'), text);
  await expect(request(`https://127.0.0.1:${port}/`)).rejects.toThrow(reason);
});

test.each([
  ['', true],
  ['*', false],
  ['notes.test', false],
  ['other.test, .NOTES.test', false],
  ['*.notes.test', false],
  ['app.notes.test:443', false],
  ['app.notes.test:8443', true],
  ['otes.test', true],
])('with NO_PROXY=%s, using the proxy is %s', (noProxy, used) => {
  const proxy = proxyFor(new URL('wss://app.notes.test/'), { proxy: 'proxy.test:3128', noProxy });
  expect(proxy?.href).toBe(used ? 'http://proxy.test:3128/' : undefined);
});

test('a kind of proxy that cannot be used is refused rather than passed by', () => {
  expect(() => proxyFor(new URL('https://notes.test/'), { proxy: 'socks5://proxy.test' })).toThrow(
    /http:\/\/host:port/,
  );
});
