import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { getMcpConfigForManifest, unpackExtension, validateManifest } from '@anthropic-ai/mcpb';
import { expect, test } from 'vitest';
import { sharedBrowser } from '../support/browser.ts';
import { paired } from '../support/person.ts';
import { scratch } from '../support/scratch.ts';
import { computer, siteWith, toolsOf } from './command.ts';

const newProfile = sharedBrowser();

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

test("an export goes to the first of the form's folders", async () => {
  const folders = [scratch(), scratch()];
  const { agent } = await paired(await newProfile(), {
    agent: { args: ['--form-folders', ...folders] },
    tools: (tab) =>
      tab.tool({ name: 'save', description: 'Saves.', effect: 'read', run: () => new File(['a'], 'a.txt') }),
  });
  await agent.call('save');
  expect(folders.map((folder) => readdirSync(folder))).toEqual([['a.txt'], []]);
});
