import { chmodSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import * as z from 'zod/mini';
import { hubSecret, readPrivate, removePrivate, siteFileName, writePrivate } from '../../src/bridge/home.ts';
import { scratch, scratchHome, setEnv } from '../support/scratch.ts';

const stored = z.object({ format: z.literal(1), key: z.string() });
const posix = test.skipIf(process.platform === 'win32');

test('a private file is written, read and removed', async () => {
  scratchHome();
  await writePrivate('key.json', { format: 1, key: 'k' });
  expect(await readPrivate('key.json', stored)).toEqual({ format: 1, key: 'k' });
  await removePrivate('key.json');
  await removePrivate('key.json');
  expect(await readPrivate('key.json', stored)).toBeUndefined();
});

posix('a missing home is made for its owner only, and so is a file that was open to others', async () => {
  const home = join(scratch(), 'not', 'yet');
  setEnv({ TABWIRE_HOME: home });
  await writePrivate('key.json', {});
  chmodSync(join(home, 'key.json'), 0o644);
  await writePrivate('key.json', {});
  expect(statSync(home).mode & 0o777).toBe(0o700);
  expect(statSync(join(home, 'key.json')).mode & 0o777).toBe(0o600);
});

test.each(['', '{"format":1,"ke', '\0\0\0', '{"format":2,"key":"k"}'])(
  '%j counts as absent',
  async (text) => {
    scratchHome({ 'key.json': text });
    expect(await readPrivate('key.json', stored)).toBeUndefined();
  },
);

test('an unusable home has no files, and writing to it says what to do', async () => {
  setEnv({ TABWIRE_HOME: join(scratch({ file: '' }), 'file', 'home') });
  expect(await readPrivate('key.json', stored)).toBeUndefined();
  await expect(writePrivate('key.json', {})).rejects.toThrow(/cannot keep its files in .*Set TABWIRE_HOME/);
  await expect(hubSecret()).rejects.toThrow(/Set TABWIRE_HOME/);
});

test('sites get distinct, portable file names', () => {
  const sites = [
    'https://a.example/',
    'https://a.example:8443/',
    'https://a.example/X/',
    'https://a.example/x/',
  ];
  sites.push('http://[::1]:80/', `https://a.example/${'long/'.repeat(99)}`);
  const names = sites.map((site) => siteFileName('key', new URL(site)));
  expect(new Set(names).size).toBe(sites.length);
  for (const name of names) expect(name).toMatch(/^[a-z\d.-]{1,120}$/);
});

test.each([
  ['no secret', {}],
  ['a corrupt secret', { 'hub-1.json': '{"format":1,"secret":""}' }],
])('bridges that start together with %s agree on one', async (_, files) => {
  const home = scratchHome(files);
  const secrets = await Promise.all(Array.from({ length: 20 }, hubSecret));
  expect(secrets[0]).toMatch(/^[0-9a-f]{64}$/);
  expect(new Set([...secrets, await hubSecret()]).size).toBe(1);
  expect(readdirSync(home)).toHaveLength(Object.keys(files).length + 1);
});

posix('a secret that other users can read is never used again', async () => {
  const home = scratchHome();
  const exposed = await hubSecret();
  chmodSync(join(home, 'hub-1.json'), 0o644);
  expect(await hubSecret()).not.toBe(exposed);
});
