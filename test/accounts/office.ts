// The fixture as a public site, https://notes.test. Browsers reach it by a host rule, and bridges through a proxy.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { connect } from 'node:net';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { listening } from '../support/scratch.ts';
import { type SiteOptions, startSite } from '../support/site.ts';

const url = 'https://notes.test';

export const chromiumArguments = (port: number) => [
  `--host-resolver-rules=MAP notes.test 127.0.0.1:${port}`,
  `--ip-address-space-overrides=127.0.0.1:${port}=public`,
  '--ignore-certificate-errors',
];

export async function publicSite(port: number, options: SiteOptions = {}) {
  const site = await startSite({ setup: 'accounts', ...options, server: { site: url } });
  const certify =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -keyout key.pem -out ca.pem';
  execFileSync('openssl', [...certify.split(' '), '-addext', 'subjectAltName=DNS:notes.test'], {
    cwd: site.home,
    stdio: 'pipe',
  });
  const [key, cert] = ['key.pem', 'ca.pem'].map((name) => readFileSync(join(site.home, name)));

  const tls = createTlsServer({ key, cert });
  for (const event of ['request', 'upgrade']) tls.on(event, (...parts) => site.http.emit(event, ...parts));
  tls.on('connection', (socket) => sockets.push(socket));
  const sockets = [];
  onTestFinished(() => {
    tls.close();
    for (const socket of sockets) socket.destroy();
  });
  await once(tls.listen(port, '127.0.0.1'), 'listening');

  const proxy = createServer().on('connect', (_, client) => {
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    client.pipe(connect(port, '127.0.0.1').on('error', () => client.destroy())).pipe(client);
  });
  const settings = { proxy: `127.0.0.1:${await listening(proxy)}`, caFile: 'ca.pem' };
  writeFileSync(join(site.home, 'config.json'), JSON.stringify(settings));
  return Object.assign(site, { url });
}
