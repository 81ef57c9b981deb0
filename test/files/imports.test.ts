import { symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { limits } from '../../src/protocol/limits.ts';
import { sharedBrowser } from '../support/browser.ts';
import { press, shown } from '../support/person.ts';
import { listening, scratch } from '../support/scratch.ts';
import { hashOf, withFiles } from './app.ts';

const profile = sharedBrowser();

/** A web server of this test's own. `/endless` never finishes. */
async function mock() {
  const seen = { paths: [] as string[], hungUp: false };
  const server = createServer(({ url = '' }, response) => {
    seen.paths.push(url);
    if (url === '/moved') response.writeHead(302, { location: '/caf%C3%A9.png' }).end();
    else if (url === '/gone') response.writeHead(404).end();
    else if (url === '/large.png')
      response.writeHead(200, { 'content-type': 'image/png' }).end('x'.repeat(1001));
    else if (url === '/endless') response.on('close', () => Object.assign(seen, { hungUp: true })).write('x');
    else if (url === '/cut')
      response.writeHead(200, { 'content-length': 9 }).write('x', () => response.destroy());
    else
      response
        .writeHead(200, { 'content-type': url.endsWith('.png') ? 'image/png' : 'text/html' })
        .end('picture');
  });
  return { seen, url: `http://127.0.0.1:${await listening(server)}` };
}
const ownMocks = { imports: { alsoAllow: ['127.0.0.1/32'] } };

describe.each([
  ['direct', 'accounts'],
  ['relay', 'relay'],
] as const)('on the %s path', (_, setup) => {
  test('a file arrives with its name, type and bytes, however its path is written', async () => {
    const name = 'Café menu #1 (new).xlsx';
    const files = { [name]: 'tea', empty: '', 'sub/a.txt': 'a' };
    const home = scratch(files);
    const { agent } = await withFiles(
      await profile(),
      {},
      { setup, agent: { args: ['--allow-dir', '~'], env: { HOME: home } } },
    );
    const full = join(home, name);
    const forms = [
      full,
      name,
      `./sub/../${name}`,
      `~/${name}`,
      `$HOME/${name}`,
      `"${full}"`,
      ` '${full}'\r\n`,
      `\ufeff${full}\u00a0`,
      `“${full}”`,
      pathToFileURL(full).href,
      `file://${full}`,
      full.replace(/[ #()]/g, '\\$&'),
      name.normalize('NFD'),
      `.\\${name}`,
    ];
    const type = 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet';
    for (const path of forms) {
      expect(await agent.json('keep', { file: { path } }), path).toEqual({
        name,
        type,
        size: 3,
        hash: hashOf('tea'),
      });
    }
    expect(await agent.json('keep', { file: '{"path": "empty", "url": null}' })).toMatchObject({
      size: 0,
      hash: hashOf(''),
    });
    const two = { first: { path: 'sub\\a.txt' }, second: { path: name } };
    expect(await agent.call('tool_call', { name: 'join', arguments: JSON.stringify(two) })).toBe('atea');
  });

  test('a file that is outside, missing, unwanted or not named as a path runs nothing', async () => {
    const outside = join(scratch({ 'private.txt': 'private' }), 'private.txt');
    const files = {
      'a.txt': 'a',
      'at.png': 'x'.repeat(1000),
      'over.png': 'x'.repeat(1001),
      'b.pdf': '',
      huge: '',
    };
    const { agent, folder, runs } = await withFiles(await profile(), files, { setup });
    symlinkSync(outside, join(folder, 'link.txt'));
    symlinkSync(dirname(outside), join(folder, 'linked'));
    truncateSync(join(folder, 'huge'), limits.fileBytes + 1);
    const climbing = `../${basename(dirname(outside))}/private.txt`;
    for (const path of [outside, `${outside}.missing`, climbing, 'link.txt', 'linked/private.txt']) {
      expect
        .soft(await agent.error('keep', { file: { path } }), path)
        .toMatch(/^file-not-allowed: .*Allowed folders: /);
    }
    const refusals: [string, unknown, RegExp][] = [
      ['keep', { path: 'b.txt' }, /^file-failed: .*no file at .*b\.txt\. The tool did not run/],
      ['keep', { path: folder }, /^file-failed: .*not a regular file/],
      ['keep', { path: 'huge' }, /^too-large: /],
      [
        'keep_picture',
        { path: 'a.txt' },
        /^invalid-input: .*takes image\/\*, \.PDF, but a\.txt is text\/plain/,
      ],
      ['keep_picture', { path: 'over.png' }, /^too-large: .*over the 1000 bytes/],
      ['keep', 'a.txt', /^invalid-input: .*give a file as either/],
      ['keep', undefined, /^invalid-input: .*give a file as either/],
      ['keep', { path: ['a.txt'] }, /^invalid-input: .*give a file as either/],
      ['keep', { path: 'a.txt', url: 'a.txt' }, /^invalid-input: .*give a file as either/],
      ['keep', { url: pathToFileURL(outside).href }, /^invalid-input: .*as \{"path"/],
    ];
    for (const [tool, file, words] of refusals) expect.soft(await agent.error(tool, { file })).toMatch(words);
    expect(await runs()).toBe(0);

    for (const path of ['at.png', 'b.pdf']) await agent.call('keep_picture', { file: { path } });
    for (const file of [undefined, null, ''])
      expect(await agent.json('keep_maybe', { file })).toEqual({ none: true });
    const lookalike = await agent.json('keep_maybe', { file: { path: 'b.pdf' }, other: { path: 'a.txt' } });
    expect(lookalike).toMatchObject({ name: 'b.pdf', other: { path: 'a.txt' } });
  });

  test("a URL is downloaded by the app's server, once the gate has passed the call", async () => {
    const { seen, url } = await mock();
    const { agent, page, runs } = await withFiles(await profile(), {}, { setup, server: ownMocks });
    const denied = agent.error('keep_asking', { file: { url: `${url}/a.png` } });
    await shown(page, 'question').toContain(`${url}/a.png`);
    await press(page, 'Deny', 'question');
    expect(await denied).toMatch(/^human-denied: /);
    expect(await agent.error('keep_maybe', { file: { url }, count: 'many' })).toMatch(/^invalid-input: /);
    expect(await agent.error('keep', { file: { path: url } })).toMatch(/^invalid-input: .*as \{"url"/);
    expect(seen.paths).toEqual([]);

    const refusals = {
      '/gone': /^file-failed: .*status 404\. The tool did not run/,
      '/cut': /^file-failed: .*The tool did not run/,
      '/page': /^invalid-input: .*page is text\/html/,
      '/large.png': /^too-large: .*over the 1000 bytes/,
    };
    for (const [path, words] of Object.entries(refusals))
      expect.soft(await agent.error('keep_picture', { file: { url: url + path } })).toMatch(words);

    const control = new AbortController();
    agent.raw('keep', { file: { url: `${url}/endless` } }, { signal: control.signal }).catch(() => {});
    await expect.poll(() => seen.paths).toContain('/endless');
    control.abort();
    await expect.poll(() => seen.hungUp).toBe(true);
    expect(await runs()).toBe(0);

    const kept = await agent.json('keep_picture', { file: { url: `${url}/moved` } });
    expect(kept).toEqual({ name: 'café.png', type: 'image/png', size: 7, hash: hashOf('picture') });
  });
});

test.each([
  ['has no server', 'plain', /^invalid-input: .*cannot import from a URL/],
  ['keeps to public addresses, as by default', 'accounts', /^forbidden: .*public addresses only/],
] as const)('an app that %s downloads nothing from this computer', async (_, setup, words) => {
  const { seen, url } = await mock();
  const { agent, runs } = await withFiles(await profile(), {}, { setup });
  expect(await agent.error('keep', { file: { url } })).toMatch(words);
  expect([seen.paths, await runs()]).toEqual([[], 0]);
});

test('the disk is not consulted until the person has allowed the call', async () => {
  const { agent, page, folder } = await withFiles(await profile());
  const kept = agent.json('keep_asking', { file: { path: 'late.txt' } });
  await shown(page, 'question').toContain('late.txt');
  writeFileSync(join(folder, 'late.txt'), 'late');
  await press(page, 'Allow', 'question');
  expect(await kept).toMatchObject({ hash: hashOf('late') });
});

test('by default no folder is allowed, in either direction', async () => {
  const { agent, folder, listing } = await withFiles(
    await profile(),
    { 'a.txt': 'a' },
    { agent: { args: [] } },
  );
  expect(await agent.error('keep', { file: { path: join(folder, 'a.txt') } })).toMatch(
    /^file-not-allowed: .*none.*--allow-dir/s,
  );
  expect(await agent.error('give', { name: 'b.txt', text: 'b' })).toMatch(
    /^file-not-allowed: .*The tool ran.*--allow-dir/s,
  );
  expect(listing()).toEqual(['a.txt']);
});
