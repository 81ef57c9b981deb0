import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import { createServer, connect as dial } from 'node:net';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startAgent } from '../support/agent.ts';
import { sharedBrowser } from '../support/browser.ts';
import { connected, openPage, pair } from '../support/person.ts';
import { listening, scratch } from '../support/scratch.ts';
import { lacks } from '../support/services.ts';
import { clientOf, listen } from './harness.ts';
import { runCommand, startSidecar } from './sidecar.ts';

const profile = sharedBrowser();
const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));
const site = 'https://notes.example';
const ada = { user: 'ada' };

/** A sidecar whose app answers as it is told to. */
async function behind(answer: (request, response) => unknown) {
  const app = await listen(answer);
  const sidecar = await startSidecar(site, ['--auth-url', app.url, '--database', ':memory:']);
  return { app, sidecar, ...clientOf(sidecar.url, site) };
}

describe.skipIf(lacks('python'))('behind a Python app', () => {
  test('an agent pairs over the relay, is counted, and outlives a restart of the sidecar', async () => {
    const python = spawn('python3', [here('app.py'), here('../../dist/browser')], {
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    onTestFinished(() => void python.kill());
    const appPort = Number((await once(python.stdout, 'data'))[0]);

    // What nginx would do.
    const front = await listen((asked, response) => {
      const port = /^\/(tabwire\/|\.well-known\/tabwire\.json)/.test(asked.url) ? sidecar.port : appPort;
      const { url: path, method, headers } = asked;
      const onward = request({ host: '127.0.0.1', port, path, method, headers }, (reply) =>
        reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
      );
      asked.pipe(onward.on('error', () => response.destroy()));
    });
    front.http.on('upgrade', ({ url, headers }, socket) => {
      const onward = dial(sidecar.port, '127.0.0.1').on('error', () => socket.destroy());
      const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
      onward.write(`GET ${url} HTTP/1.1\r\n${lines.join('')}\r\n`);
      socket.pipe(onward).pipe(socket);
    });

    const greet = {
      name: 'greet',
      description: 'Greet.',
      effect: 'read',
      scope: 'read',
      input: { type: 'object' },
    };
    const home = scratch({
      'tabwire.json': `\ufeff${JSON.stringify({ format: 1, name: 'Python', tools: [greet] })}`,
    });
    const flags = [
      ...['--auth-url', `http://127.0.0.1:${appPort}/whoami`, '--scope', 'read=Read your notes'],
      ...['--database', join(home, 'tabwire.db'), '--manifest', join(home, 'tabwire.json')],
    ];
    let sidecar = await startSidecar(front.url, flags);
    const { call } = clientOf(front.url);
    const headers = { cookie: 'session=s3cret', origin: front.url };
    expect((await call('GET /account')).body.error).toBe('signed-out');
    await call('PUT /account/access', { headers, body: { access: true } });
    const { key } = (
      await call('POST /account/keys', { headers, body: { name: 'laptop', scopes: ['read'] } })
    ).body;

    const app = { url: front.url, home };
    const agent = await startAgent(app, { key, args: ['--relay'] });
    await expect.poll(agent.toolNames).toContain('greet');
    const page = await openPage(await profile(), app, '/sign-in');
    await pair(page, agent);
    expect(await agent.call('greet')).toBe('hello');
    expect(await agent.tabs()).toMatchObject([{ owner: 'Ada', path: 'relay' }]);

    expect(await (await fetch(`${sidecar.url}/healthz`)).json()).toEqual({ database: true });
    const metrics = await (await fetch(`${sidecar.url}/metrics`)).text();
    expect(metrics).toMatch(/^(# (HELP|TYPE) \w+ .+\n|tabwire_\w+(\{\w+="[\w-]+"\})? \d+\n)+$/);
    expect(metrics).toContain('tabwire_relay_sockets{party="tab"} 1\n');
    expect(metrics).toContain('tabwire_events_total{type="session-started"} 1\n');

    sidecar.child.kill('SIGTERM');
    expect(await sidecar.status).toBe(0);
    const log = sidecar.output
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(log).toContainEqual(expect.objectContaining({ type: 'session-started', account: '7' }));
    expect(sidecar.output).not.toMatch(/s3cret|tw_|hello/);
    sidecar = await startSidecar(front.url, flags);
    await expect.poll(() => agent.call('greet')).toBe('hello');
    await connected(page);
  });
});

test('a stop lets a request under way finish, and takes no new one', async () => {
  const waiting = [];
  const { sidecar, call } = await behind((_, response) => waiting.push(response));
  const underWay = [];
  for (const count of [1, 2]) {
    underWay.push(call('PUT /account/access', { ...ada, body: { access: false } }));
    await expect.poll(() => waiting).toHaveLength(count);
  }
  sidecar.child.kill('SIGTERM');
  // The second time, the first request's connection is free to be used again.
  for (const [at, response] of waiting.entries()) {
    await expect
      .poll(() => fetch(`${sidecar.url}/healthz`).catch(({ cause }) => cause.code))
      .toBe('ECONNREFUSED');
    response.end('{"id": "ada", "name": "Ada"}');
    expect((await underWay[at]).status).toBe(204);
  }
  expect(await sidecar.status).toBe(0);
  expect(sidecar.output).toContain('"stopped"');
});

test('only a clear answer from the app signs anyone in or out', async () => {
  let answer: [number, string];
  const heard = [];
  const { app, sidecar, call } = await behind(({ headers }, response) => {
    heard.push(headers);
    response.writeHead(answer[0], { location: '/sign-in' }).end(answer[1]);
  });
  const statusAfter = async (...given: typeof answer) => {
    answer = given;
    return (await call('GET /account', { ...ada, key: 'tw_key' })).status;
  };
  expect(await statusAfter(200, '{"id": 7, "name": "Ada", "email": "ada@notes.example"}')).toBe(200);
  expect(heard[0]).toMatchObject({ cookie: 'user=ada', 'x-forwarded-host': 'notes.example' });
  expect(heard[0].authorization).toBeUndefined();
  expect([await statusAfter(200, 'null'), await statusAfter(401, ''), await statusAfter(403, '')]).toEqual([
    401, 401, 401,
  ]);
  const unclear = [
    [302, ''],
    [200, '<html>'],
    [200, '{"id": null, "name": ""}'],
    [500, 'null'],
  ] as const;
  for (const [status, body] of unclear) expect(await statusAfter(status, body)).toBe(503);
  app.http.close().closeAllConnections();
  expect(await statusAfter(200, '')).toBe(503);
  await expect.poll(() => sidecar.output).toMatch(/status 302.*--auth-url cannot be reached/s);
});

test('sockets that never finish a request are dropped, and others are served meanwhile', async () => {
  const { sidecar } = await behind(() => {});
  const beginnings = [
    '',
    'GET /tabwire/relay HTTP/1.1\r\nHost: x\r\nUpgrade: websocket\r\n',
    'POST /tabwire/login/claim HTTP/1.1\r\nHost: x\r\nContent-Length: 100\r\n\r\n{',
  ];
  const dropped = beginnings.map((text) => {
    const socket = dial(sidecar.port, '127.0.0.1').on('error', () => {});
    socket.resume().write(text);
    return new Promise((resolve) => socket.on('close', resolve));
  });
  expect((await fetch(`${sidecar.url}/healthz`)).status).toBe(200);
  await Promise.all(dropped);
  expect((await fetch(`${sidecar.url}/healthz`)).status).toBe(200);
});

test('a mistake in the flags is named', async () => {
  const taken = String(await listening(createServer()));
  const mistakes = [
    [['--auth-url', 'whoami'], 'must be a whole URL'],
    [['--scope', 'read'], 'Write --scope as name=wording'],
    [['--manifest', here('app.py')], 'app.py is not a usable manifest'],
    [['--database', 'mysql://localhost/app'], 'give a postgres:// URL or a file path'],
    [['--port', taken], 'Choose another --port'],
  ] as const;
  for (const [flags, message] of mistakes) {
    const command = runCommand([
      'serve',
      site,
      '--auth-url',
      'http://127.0.0.1:1/',
      '--database',
      ':memory:',
      ...flags,
    ]);
    expect([await command.status, command.output]).toEqual([1, expect.stringContaining(message)]);
  }
});
