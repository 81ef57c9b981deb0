import { readdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  askSite,
  cachedManifest,
  checkManifest,
  fetchManifest,
  manifestAsked,
} from '../../src/bridge/manifest.ts';
import { publishTool } from '../../src/bridge/schemas.ts';
import { limits } from '../../src/protocol/limits.ts';
import { listening, scratch, scratchHome, setEnv } from '../support/scratch.ts';

const tool = { name: 'note_add', description: 'Add a note.', effect: 'write', input: { type: 'object' } };
const valid = {
  format: 1,
  name: 'Notes',
  server: '/tabwire',
  connect: 'board',
  ports: [5000],
  tools: [tool],
};
const answers =
  (status: number, body = '') =>
  (reply) =>
    reply.writeHead(status, { location: '/' }).end(body);
const publishes = (changes = {}) => answers(200, JSON.stringify({ ...valid, ...changes }));

async function serve(answer) {
  const app = { answer, asked: [], home: scratchHome(), site: undefined };
  const server = createServer((request, reply) => {
    app.asked.push(request.url);
    app.answer(reply);
  });
  app.site = new URL(`http://127.0.0.1:${await listening(server)}/app/`);
  return app;
}

test("a manifest is fetched from under the site's path, and cached", async () => {
  const { site, asked } = await serve(answers(200, `\ufeff${JSON.stringify(valid)}`));
  expect([manifestAsked(site), cachedManifest(site)]).toEqual([false, undefined]);
  const manifest = await fetchManifest(site);
  expect(asked).toEqual(['/app/.well-known/tabwire.json']);
  expect(manifest).toEqual({
    name: 'Notes',
    tools: [tool],
    ports: [5000],
    server: new URL('/tabwire/', site),
    connect: new URL('/app/board', site),
  });
  expect(cachedManifest(site)).toEqual(manifest);
});

const deep = JSON.parse(`${'{"a":'.repeat(limits.depth)}1${'}'.repeat(limits.depth)}`);
const many = (count: number) => Array.from({ length: count }, (_, n) => ({ ...tool, name: `t${n}` }));
const endless = (reply) => {
  const more = () => reply.write(Buffer.alloc(65536, ' '), (error) => error || more());
  more();
};

test.each([
  ['missing', answers(404), /status 404/],
  ['redirected', answers(302), /Redirects are not followed/],
  ["the app's HTML", answers(200, '<!doctype html>'), /not JSON/],
  ['endless', endless, /over \d+ bytes/],
  ['of another format', publishes({ format: 2 }), /"format"/],
  ['too deep', publishes({ tools: [{ ...tool, input: deep }] }), /nests/],
  ['over the tool limit', publishes({ tools: many(limits.tools + 1) }), /"tools"/],
  [
    'holding a huge tool',
    publishes({ tools: [{ ...tool, title: 'x'.repeat(limits.toolBytes) }] }),
    /shorten/,
  ],
  ['using a reserved name', publishes({ tools: [{ ...tool, name: 'session_connect' }] }), /reserved/],
  ['using a name twice', publishes({ tools: [tool, tool] }), /two tools/],
  ['pointing elsewhere', publishes({ server: '//other.test/' }), /"server" must stay/],
])('a manifest that is %s is cached as none', async (_, answer, problem) => {
  const app = await serve(publishes());
  await fetchManifest(app.site);
  app.answer = answer;
  expect(await askSite(app.site)).toEqual({ problem: expect.stringMatching(problem) });
  expect(await fetchManifest(app.site)).toBeUndefined();
  expect([manifestAsked(app.site), cachedManifest(app.site)]).toEqual([true, undefined]);
  expect(app.asked).toHaveLength(3);
});

test('a manifest at the tool limit is accepted', async () => {
  const { site } = await serve(publishes({ tools: many(limits.tools) }));
  expect((await fetchManifest(site)).tools).toHaveLength(limits.tools);
});

test.each([
  ['an error', answers(503)],
  ['a firewall', answers(403)],
  ['a rate limit', answers(429)],
  ['a dropped connection', (reply) => reply.destroy()],
  ['half an answer', (reply) => reply.write('{', () => reply.destroy())],
  ['silence', () => {}],
  ['a stalled answer', (reply) => reply.write('{')],
])('%s is an outage, which leaves the cache alone', async (_, answer) => {
  const app = await serve(publishes());
  await fetchManifest(app.site);
  app.answer = answer;
  await expect(fetchManifest(app.site, 200)).rejects.toMatchObject({ code: 'server-unreachable' });
  expect(cachedManifest(app.site).name).toBe('Notes');
});

test('a corrupt cache counts as never asked, and an unusable home stops no fetch', async () => {
  const { site, home } = await serve(publishes());
  await fetchManifest(site);
  writeFileSync(join(home, 'cache', readdirSync(join(home, 'cache'))[0]), '{"format":1,"js');
  expect([manifestAsked(site), cachedManifest(site)]).toEqual([false, undefined]);
  setEnv({ TABWIRE_HOME: join(scratch({ file: '' }), 'file') });
  expect((await fetchManifest(site)).name).toBe('Notes');
});

test("whatever is accepted stays on the site's origin, and its tools can be published", () => {
  const site = new URL('https://notes.test/app/');
  const piece = fc.constantFrom(
    ...'https: http: blob: // / \\ \t @ . .. : 444 ? # notes.test other.test'.split(' '),
  );
  const reference = fc.array(piece, { maxLength: 6 }).map((pieces) => pieces.join(''));
  const fields = fc.oneof(
    fc.record({ server: reference, connect: reference }),
    fc.dictionary(fc.constantFrom(...Object.keys(valid)), fc.jsonValue(), { maxKeys: 1 }),
    fc
      .dictionary(fc.constantFrom(...Object.keys(tool), 'files'), fc.jsonValue())
      .map((changes) => ({ tools: [{ ...tool, ...changes }] })),
  );
  let accepted = 0;
  fc.assert(
    fc.property(fields, (changes) => {
      let manifest: ReturnType<typeof checkManifest>;
      try {
        manifest = checkManifest(site, { ...valid, ...changes });
      } catch (error) {
        expect(error.message).toMatch(/^(It|Tabwire cannot use)/);
        return;
      }
      accepted++;
      for (const url of [manifest.server, manifest.connect])
        expect(url.href).toMatch(/^https:\/\/notes\.test\//);
      for (const each of manifest.tools) expect(publishTool(each).inputSchema.type).toBe('object');
    }),
    { seed: 2, numRuns: 3000 },
  );
  expect(accepted).toBeGreaterThan(500);
});
