import { createServer } from 'node:http';
import { expect, test } from 'vitest';
import { startNode } from '../server/harness.ts';
import { listening } from '../support/scratch.ts';
import { computer, siteWith } from './command.ts';

/** A program that holds a port, and answers as a hub does if it is given an origin to allow. */
const holder = (allowed?: string) =>
  listening(
    createServer(({ headers }, reply) =>
      reply.writeHead(headers.origin === allowed ? 204 : 403, allowed ? { tabwire: 'hub' } : {}).end(),
    ),
  );

async function closedPort(): Promise<number> {
  const server = createServer();
  const port = await listening(server);
  server.close();
  return port;
}

async function withAccounts(options = {}) {
  const node = await startNode(options);
  await node.server.setAgentAccess('ada', true);
  const { key, id } = await node.server.keys.create({
    account: 'ada',
    name: 'laptop',
    scopes: ['notes:read'],
  });
  const doctor = (TABWIRE_KEY = key) => computer({}, { TABWIRE_KEY }).run(['doctor', node.url, '--relay']);
  return { ...node, key, id, doctor };
}

test("a site without accounts passes, and each of the manifest's ports is told apart", async () => {
  const ports = [await holder(), await holder('https://other.example')];
  const site = await siteWith({ name: 'Notes\u001b[2J', ports });
  const { status, stdout } = await computer().run(['doctor', site]);
  expect(status).toBe(0);
  expect(stdout.match(/^\w+ +\w+/gm).map((line) => line.replace(/ +/, ' '))).toEqual([
    ...['Node', 'Home', 'Proxy', 'Manifest', 'Key', 'Ports'].map((subject) => `ok ${subject}`),
    'note Relay',
  ]);
  expect(stdout).toContain(
    `${ports[0]} is held by another program, ${ports[1]} has a Tabwire hub for other sites`,
  );
  expect(stdout).not.toContain('\u001b');
});

test.each([
  [closedPort, 0, /ok +Ports +\d+ is free/],
  [(site) => holder(new URL(site).origin), 0, /ok +Ports .* hub for this site/],
  [() => holder(), 1, /FAIL +Ports .*\n +End the program/],
])('a pinned port is judged by who holds it (%#)', async (port, status, finding) => {
  const site = await siteWith();
  const result = await computer().run(['doctor', site, '--port', String(await port(site))]);
  expect(result).toMatchObject({ status, stdout: expect.stringMatching(finding) });
});

test('a key and the relay are really tried, and no session or key is left showing', async () => {
  const { doctor, key, call } = await withAccounts();
  const { status, stdout } = await doctor();
  expect([status, stdout]).toEqual([
    0,
    expect.stringMatching(/ok +Key +"laptop".*notes:read[\s\S]*ok +Relay +Reached/),
  ]);
  expect(stdout).not.toContain(key);
  expect((await call('GET /account', { user: 'ada' })).body.sessions).toEqual([]);
});

test('each problem with an account has its own remedy', async () => {
  const { doctor, server, http, id } = await withAccounts();
  const fails = (finding: RegExp) => ({ status: 1, stdout: expect.stringMatching(finding) });
  expect(await doctor('')).toMatchObject(fails(/no key yet\. Run: npx tabwire login http/));
  http.removeAllListeners('upgrade').on('upgrade', (_, socket) => socket.destroy());
  expect(await doctor()).toMatchObject(fails(/FAIL +Relay .*\n.*blocking WebSockets/));
  await server.setAgentAccess('ada', false);
  expect(await doctor()).toMatchObject(fails(/Turn it on in the app's settings/));
  await server.keys.revoke({ account: 'ada', id });
  expect(await doctor()).toMatchObject(fails(/revoked.*Run: npx tabwire login/));
  expect(await (await withAccounts({ relay: false })).doctor()).toMatchObject(fails(/Leave out --relay/));
});

test('an invalid manifest, a site that is down and an unusable home are named', async () => {
  const { run } = computer({ file: '' }, { TABWIRE_HOME: 'file/home' });
  const invalid = await run(['doctor', await siteWith({ ports: [0] }), '--relay']);
  expect(invalid.stdout).toMatch(/FAIL +Home .*Set TABWIRE_HOME[\s\S]*note +Manifest .*"ports\.0"/);
  const down = await run(['doctor', `127.0.0.1:${await closedPort()}`, '--relay']);
  expect(down.stdout).toMatch(/FAIL +Manifest .*ECONNREFUSED.*\n +Check the address/);
});

test('a proxy that is only in the environment gets a note, and its password stays hidden', async () => {
  const proxy = createServer().on('connect', (_, socket) => socket.end('HTTP/1.1 407 No\r\n\r\n'));
  const host = `127.0.0.1:${await listening(proxy)}`;
  const { stdout } = await computer({}, { HTTPS_PROXY: `http://me:secret@${host}` }).run([
    'doctor',
    'notes.test',
    '--relay',
  ]);
  expect(stdout).toMatch(/note +Proxy .*\n.*also set "proxy" in .*config\.json/);
  expect(stdout).toContain(`The proxy ${host} refused the connection with status 407`);
  expect(stdout).not.toContain('secret');
});
