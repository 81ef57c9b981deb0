import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { getMcpConfigForManifest, unpackExtension, validateManifest } from '@anthropic-ai/mcpb';
import { expect, test } from 'vitest';
import { computer, siteWith, toolsOf } from './command.ts';

async function installed() {
  const { home, run } = computer({ 'art/a': '', 'more art/a': '' });
  const site = await siteWith();
  expect((await run(['bundle', site, '--no-relay', '--out', 'out/notes.mcpb'])).status).toBe(0);
  const extensionPath = join(home, 'extension');
  await unpackExtension({ mcpbPath: join(home, 'out/notes.mcpb'), outputDir: extensionPath, silent: true });
  const manifest = JSON.parse(readFileSync(join(extensionPath, 'manifest.json'), 'utf8'));
  const launch = (userConfig) =>
    getMcpConfigForManifest({ manifest, extensionPath, userConfig, systemDirs: {}, pathSeparator: '/' });
  return { home, site, extensionPath, manifest, launch };
}

test("the format's own validator accepts the bundle, and the form's answers reach the bridge", async () => {
  const { home, site, extensionPath, manifest, launch } = await installed();
  expect(validateManifest(extensionPath)).toBe(true);
  expect(manifest).toMatchObject({ display_name: 'Notes', user_config: { key: { sensitive: true } } });

  const folders = [join(home, 'art'), join(home, 'more art')];
  const { args, env } = await launch({ key: 'k', folders });
  expect(args.slice(1)).toEqual([site, '--no-relay', '--form-folders', ...folders]);
  expect(env).toEqual({ TABWIRE_KEY: 'k' });
  expect(await toolsOf({ command: process.execPath, args, env: { ...env, HOME: home } })).toContain(
    'session_connect',
  );
});

test.each([{}, { key: '', folders: [] }, { folders: '' }, { folders: [''] }])(
  'the form may be left as %j',
  async (answers) => {
    const { home, launch } = await installed();
    const { args, env } = await launch(answers);
    expect(env).toEqual({ TABWIRE_KEY: '' });
    expect(await toolsOf({ command: process.execPath, args, env: { ...env, HOME: home } })).toContain(
      'session_connect',
    );
  },
);
