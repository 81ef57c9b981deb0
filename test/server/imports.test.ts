// The address rules are tested as a pure function. Downloads go only to this test's own loopback servers.
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import ipaddr from 'ipaddr.js';
import { describe, expect, test, vi } from 'vitest';
import { fileNameHeader } from '../../src/protocol/api.ts';
import { limits } from '../../src/protocol/limits.ts';
import { mayConnect } from '../../src/server/imports/address.ts';
import { download } from '../../src/server/imports/download.ts';
import { listen, startNode } from './harness.ts';

const addresses = (text: string) => text.trim().split(/\s+/);

describe('the address rules', () => {
  test.each(
    addresses(`
      0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.1 127.0.0.1 127.255.255.254 168.63.129.16 169.254.0.1 172.16.0.1
      172.31.255.255 192.0.0.1 192.0.2.1 192.168.1.1 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255
      :: ::1 ::7f00:1 ::ffff:127.0.0.1 ::ffff:a00:1 64:ff9b::a00:1 64:ff9b:1::1 2001::1 2001:db8::1
      2002:a00:1:: fc00::1 fd00::1 fe80::1 fe80::1%eth0 fec0::1 ff02::1 notes.example`),
  )('refuse %s', (address) => expect(mayConnect(address, [])).toBe(false));

  test.each(addresses('93.184.216.34 172.32.0.1 100.128.0.1 ::ffff:93.184.216.34 2606:2800:220:1::1'))(
    'accept %s',
    (address) => expect(mayConnect(address, [])).toBe(true),
  );

  test('judge an IPv4 address alike when it is written as IPv6', () => {
    const alike = (address: string) => mayConnect(`::ffff:${address}`, []) === mayConnect(address, []);
    fc.assert(fc.property(fc.ipV4(), alike), { seed: 1, numRuns: 1000 });
  });

  test('add exactly the ranges that the app names', () => {
    const allowed = (address: string) => mayConnect(address, [ipaddr.parseCIDR('10.1.0.0/16')]);
    expect(['10.1.2.3', '10.2.0.1', 'fd00::1'].map(allowed)).toEqual([true, false, false]);
  });
});

async function importer(options = {}) {
  const node = await startNode(options);
  const { id: session } = await node.session('ada');
  return Object.assign(
    (url: string) => node.call('POST /account/imports', { user: 'ada', body: { session, url } }),
    node,
  );
}

const ownMocks = { imports: { alsoAllow: ['127.0.0.1/32'] } };
const rules = () => ({ alsoAllow: [ipaddr.parseCIDR('127.0.0.1/32')], signal: new AbortController().signal });

test('a file arrives decompressed, with its type and final name, and no cookie goes out', async () => {
  const cookies: unknown[] = [];
  const { url } = await listen((request, response) => {
    cookies.push(request.headers.cookie);
    if (request.url === '/short')
      response.writeHead(302, { location: '/a/caf%C3%A9%20menu.html?token=SECRET' }).end();
    else
      response
        .writeHead(200, { 'content-type': 'text/html', 'content-encoding': 'gzip' })
        .end(gzipSync('<p>Tea'));
  });
  const fetchUrl = await importer(ownMocks);
  const { body, headers } = await fetchUrl(`${url}/short`);
  expect(body).toBe('<p>Tea');
  expect(Object.fromEntries(headers)).toMatchObject({
    'content-type': 'text/html',
    'content-disposition': 'attachment',
    [fileNameHeader]: encodeURIComponent('café menu.html'),
  });
  expect(cookies).toEqual([undefined, undefined]);
  expect(JSON.stringify(fetchUrl.events)).not.toMatch(/SECRET|short/);
});

test('by default a loopback address is never connected to, however it is written', async () => {
  const { http, url } = await listen();
  const connected = vi.fn();
  http.on('connection', connected);
  const fetchUrl = await importer();
  for (const host of addresses('127.0.0.1 localhost 2130706433 0x7f.1 127.1 [::ffff:127.0.0.1]')) {
    expect((await fetchUrl(url.replace('127.0.0.1', host))).body.error, host).toBe('forbidden');
  }
  expect(connected).not.toHaveBeenCalled();
});

test('each redirect is checked like the first URL', async () => {
  const alsoAllow = rules().alsoAllow;
  const { url } = await listen((request, response) => {
    // From here on, this server's own address is no longer allowed.
    if (request.url === '/private') alsoAllow.pop();
    response.writeHead(307, { location: request.url === '/data' ? 'data:,text' : '/' }).end();
  });
  await expect(download(`${url}/private`, { ...rules(), alsoAllow })).rejects.toThrow(
    'public addresses only',
  );
  await expect(download(`${url}/data`, rules())).rejects.toThrow('http or https');
  await expect(download(url, rules())).rejects.toThrow(`more than ${limits.importRedirects} times`);
});

test('other schemes, passwords, a spent allowance and imports that are off are refused', async () => {
  const { url } = await listen((_, response) => response.end());
  const fetchUrl = await importer(ownMocks);
  for (const bad of ['file:///absent.txt', 'data:,text', 'menu.html', url.replace('//', '//me:secret@')]) {
    expect((await fetchUrl(bad)).body.error, bad).toBe('invalid-input');
  }
  expect((await (await importer({ imports: false }))(url)).body.detail).toContain('does not import');
  const limited = await importer({ ...ownMocks, quotas: { importsPerMinute: 1 } });
  expect([await limited(url), await limited(url), await limited(url)].map(({ status }) => status)).toContain(
    429,
  );
});

test.each([
  [
    'a stated size',
    (response: any) => response.writeHead(200, { 'content-length': 1001 }).write('x'),
    '1000 bytes',
  ],
  ['an unstated size', (response: any) => response.write('x'.repeat(1001)), '1000 bytes'],
  [
    'a decompressed size',
    (response: any) =>
      response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync('x'.repeat(100_000))),
    '1000 bytes',
  ],
  ['an error status', (response: any) => response.writeHead(404).end(), 'status 404'],
  [
    'a body cut short',
    (response: any) => response.write('half', () => response.destroy()),
    'download failed',
  ],
])('a download is refused for %s', async (_, answer, message) => {
  const { url } = await listen((_, response) => answer(response));
  await expect(download(url, { ...rules(), maxBytes: 1000 })).rejects.toThrow(message);
});

test('a download stops at its time limit, and when the tab gives up', async () => {
  const caller = new AbortController();
  const { url, http } = await listen((_, response) => response.write('x'));
  await expect(download(url, { ...rules(), maxMs: 50 })).rejects.toThrow('took more than');
  http.on('request', () => caller.abort());
  await expect(download(url, { ...rules(), signal: caller.signal })).rejects.toThrow('aborted');
});
