import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { computer, repository } from './command.ts';

const out = 'public/.well-known/tabwire.json';

function app(files, packages = []) {
  const { home, run } = computer(files);
  mkdirSync(join(home, 'node_modules'));
  for (const name of ['zod', ...packages])
    symlinkSync(join(repository, 'node_modules', name), join(home, 'node_modules', name), 'junction');
  return { home, run, written: () => JSON.parse(readFileSync(join(home, out), 'utf8')) };
}

const spec = (name: string, more = '') =>
  `{ name: '${name}', description: 'Does it.', effect: 'read', ${more} }`;

test('tools exported singly or gathered are written once each, with a size report', async () => {
  const { run, written } = app({
    'tools.mjs': `import * as z from 'zod';
      export const schema = z.object({ text: z.string() });
      export const add = ${spec('add', 'input: schema, run() {}')};
      export const group = { add, list: ${spec('list')} };
      export const me = { name: 'Notes', description: 'An app.' };
      export default [${spec('n'.repeat(41))}];
      setInterval(() => {}, 1000);`,
  });
  const flags = [
    '--name',
    'Notes',
    '--server',
    '/tabwire',
    '--connect',
    'board',
    '--port',
    '5000',
    '--port',
    '6000',
  ];
  const { status, stdout, stderr } = await run(['manifest', 'tools.mjs', ...flags]);
  expect([status, stdout]).toEqual([
    0,
    expect.stringMatching(/Tools: 3\..*tokens\.\nLargest: add \(\d+ bytes\)/),
  ]);
  expect(stderr).toMatch(/^warning: n{41}: Cursor/);
  expect(written()).toMatchObject({
    format: 1,
    name: 'Notes',
    server: '/tabwire',
    connect: 'board',
    ports: [5000, 6000],
  });
  expect(written().tools.map(({ name }) => name)).toEqual(['add', 'n'.repeat(41), 'list']);
  expect(written().tools[0].input.properties).toEqual({ text: { type: 'string' } });
});

test.each(['vite', 'jiti'])("TypeScript loads through the app's own %s", async (loader) => {
  const files = {
    'tsconfig.json': JSON.stringify({ compilerOptions: { paths: { '@/*': ['./src/*'] } } }),
    'src/input.ts': `import * as z from 'zod'; export enum Size { Big = 'big' } export const input = z.object({ size: z.enum(Size) });`,
    'src/tools.ts': `import { input } from '@/input'; export const add: object = ${spec('add', 'input')};`,
  };
  const { run, written } = app(files, [loader]);
  expect(await run(['manifest', 'src/tools.ts'])).toMatchObject({ status: 0, stderr: '' });
  expect(written().tools[0].input.properties.size.enum).toEqual(['big']);
});

test('--check fails once the file is out of date', async () => {
  const { home, run } = app({ 'tools.mjs': `export const add = ${spec('add')};` });
  await run(['manifest', 'tools.mjs']);
  expect((await run(['manifest', 'tools.mjs', '--check'])).status).toBe(0);
  writeFileSync(join(home, 'tools.mjs'), `export const add = ${spec('renamed')};`);
  expect(await run(['manifest', 'tools.mjs', '--check'])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/out of date/),
  });
});

test.each([
  ['export const a = 1;', [], /exports no tool/],
  ['document.title;', [], /document is not defined\nIt must load in Node/],
  [`export default [${spec('a')}, ${spec('a')}];`, [], /two tools named "a"/],
  [`export default ${spec('a.b')};`, [], /"a\.b": its name must/],
  [`export default ${spec('a')};`, ['--server', 'https://api.notes.example'], /Write --server as a path/],
])('%s writes nothing and says why', async (source, flags, reason) => {
  const { home, run } = app({ 'tools.mjs': source });
  expect(await run(['manifest', 'tools.mjs', ...flags])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(reason),
  });
  expect(existsSync(join(home, out))).toBe(false);
});
