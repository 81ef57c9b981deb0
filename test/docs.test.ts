import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { repository } from './cli/command.ts';
import { scratch } from './support/scratch.ts';

function node(args: string[], cwd: string) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, encoding: 'utf8' });
  return { status, output: stdout + stderr };
}

test('the error, limit and flag references match the code', () => {
  expect(node(['scripts/reference.js', '--check'], repository)).toEqual({ status: 0, output: '' });
});

/** Each snippet as a file, padded so that the compiler's line numbers are the page's. */
function snippets(): Record<string, string> {
  const docs = readdirSync(join(repository, 'docs'), { recursive: true }).map((name) => `docs/${name}`);
  const pages = [...readdirSync(repository), ...docs].filter((name) => /^(README|docs\/.*)\.md$/.test(name));
  return Object.fromEntries(
    pages.flatMap((page) => {
      const text = readFileSync(join(repository, page), 'utf8');
      return [...text.matchAll(/^ *```(tsx?)\b.*$([\s\S]*?)^ *```/gm)].map(
        ({ 1: kind, 2: code, index }, n) => [
          `${page}.${n + 1}.${kind}`,
          text.slice(0, index).replace(/[^\n]/g, '') + code,
        ],
      );
    }),
  );
}

test("the docs' snippets compile against the built package", () => {
  const files = snippets();
  expect(Object.keys(files)).not.toEqual([]);
  const compilerOptions = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    target: 'es2023',
    module: 'preserve',
    moduleDetection: 'force',
    jsx: 'react-jsx',
    types: ['node'],
  };
  const app = scratch({ ...files, 'tsconfig.json': JSON.stringify({ compilerOptions }) });
  mkdirSync(join(app, 'node_modules'));
  for (const name of readdirSync(join(repository, 'node_modules')).filter((each) => !each.startsWith('.'))) {
    symlinkSync(join(repository, 'node_modules', name), join(app, 'node_modules', name), 'junction');
  }
  for (const name of ['package.json', 'dist/types']) {
    cpSync(join(repository, name), join(app, 'node_modules/tabwire', name), { recursive: true });
  }
  expect(node([join(repository, 'node_modules/typescript/bin/tsc')], app)).toEqual({ status: 0, output: '' });
});
