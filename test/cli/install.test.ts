import { cpSync, lstatSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import * as toml from '@decimalturn/toml-patch';
import * as jsonc from 'jsonc-parser';
import { expect, test } from 'vitest';
import { knownClients } from '../../src/cli/install/clients.ts';
import { clientNames, serverName } from '../../src/cli/install/names.ts';
import { scratch } from '../support/scratch.ts';
import { computer, repository, siteWith, toolsOf } from './command.ts';

const site = 'https://notes.example/';
const text = (...path: string[]) => readFileSync(join(...path), 'utf8');
const parsed = (path: string) =>
  (path.endsWith('.toml') ? toml.parse : jsonc.parse)(text(path).replace('\ufeff', ''));
const cursor = ['install', site, '--client', 'cursor'];
const cursorFile = '.cursor/mcp.json';

test.runIf(process.platform === 'linux')(
  'every client gets an entry in its own file and form, and no key',
  async () => {
    const { home, run } = computer({ 'art/a': '' }, { TABWIRE_KEY: 'secret-key' });
    const flags = ['--allow-dir', 'art', '--origin', 'preview.notes.example', '--no-relay'];
    const names = ['Claude Code', 'VS Code', 'gemini-cli', ...clientNames];
    const { status } = await run([
      'install',
      'notes.example',
      ...flags,
      ...names.flatMap((name) => ['--client', name]),
    ]);
    expect(status).toBe(0);

    const args = [expect.stringMatching(/cli\.js$/), site, '--origin', 'https://preview.notes.example'];
    const notes = {
      command: expect.toSatisfy(isAbsolute),
      args: [...args, '--allow-dir', join(home, 'art'), '--no-relay'],
    };
    const typed = { notes: { type: 'stdio', ...notes } };
    for (const [file, config] of Object.entries({
      '.claude.json': { mcpServers: typed },
      '.config/Claude/claude_desktop_config.json': { mcpServers: { notes } },
      '.cursor/mcp.json': { mcpServers: { notes } },
      '.config/Code/User/mcp.json': { servers: typed },
      '.codex/config.toml': { mcp_servers: { notes } },
      '.gemini/settings.json': { mcpServers: { notes } },
      '.codeium/windsurf/mcp_config.json': { mcpServers: { notes } },
      '.config/zed/settings.json': { context_servers: { notes } },
    })) {
      expect(parsed(join(home, file)), file).toEqual(config);
    }
    expect(text(home, '.codex/config.toml')).toContain('[mcp_servers.notes]\n');
  },
);

test('macOS and Windows have their own places, and the packaged Claude Desktop comes first', () => {
  const packaged = 'Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude';
  const local = scratch({ [`${packaged}/x`]: '' });
  const mac = knownClients('darwin', { CODEX_HOME: '/codex' }, '/me');
  const windows = knownClients('win32', { APPDATA: '/roaming' }, '/me');
  const store = knownClients('win32', { APPDATA: '/roaming', LOCALAPPDATA: local }, '/me');
  expect(
    [mac.vscode, mac.zed, mac.codex, windows.zed, windows['claude-desktop'], store['claude-desktop']].map(
      ({ file }) => file,
    ),
  ).toEqual(
    [
      '/me/Library/Application Support/Code/User/mcp.json',
      '/me/.config/zed/settings.json',
      '/codex/config.toml',
      '/roaming/Zed/settings.json',
      '/roaming/Claude/claude_desktop_config.json',
      `${local}/${packaged}/claude_desktop_config.json`,
    ].map((path) => join(path)),
  );
});

test("an entry works after npx's cache is gone, with no PATH", async () => {
  const { home, run } = computer();
  const cache = scratch();
  for (const name of ['dist', 'package.json', 'LICENSE'])
    cpSync(join(repository, name), join(cache, name), { recursive: true });
  await run(
    ['install', await siteWith(), '--client', 'cursor', '--name', 'app'],
    join(cache, 'dist/node/cli.js'),
  );
  rmSync(cache, { recursive: true });
  const entry = parsed(join(home, cursorFile)).mcpServers.app;
  expect(await toolsOf({ ...entry, env: { HOME: home, PATH: '' } })).toContain('session_connect');
});

const commented = `// Mine
{
  "mcpServers": {
    // The first
    "a": { "command": "a", "env": { "URL": "https://a.example//x" } }, // after it
    /* "off": {}, */
    "b": { "command": "b" } // the last
  },
  "id": 12345678901234567890,
}
`;
const codex = `# Mine
model = "o" # why
big = 9007199254740993
when = 2026-01-02

[mcp_servers.a]
command = 'C:\\a.exe' # after it

# Projects
[projects."/my work"]
trust_level = "trusted"
`;

test.each([
  ['comments and trailing commas', 'mcp.json', commented],
  [
    'a byte order mark, CRLF and tabs',
    'mcp.json',
    `\ufeff${commented.replaceAll('\n', '\r\n').replaceAll('  ', '\t')}`,
  ],
  ['TOML', 'config.toml', codex],
  ['TOML from Windows', 'config.toml', `\ufeff${codex.replaceAll('\n', '\r\n')}`],
])('a file with %s gets the entry, and is as it was after removal', async (_, name, saved) => {
  const { home, run } = computer({ [name]: saved });
  const [client, section] = name === 'mcp.json' ? ['cursor', 'mcpServers'] : ['codex', 'mcp_servers'];
  const args = ['install', site, '--client', client, '--config', name];
  const { stdout } = await run(args);
  expect(parsed(join(home, name))[section].notes.args[1]).toBe(site);
  expect(text(stdout.match(/kept at (.*)/)[1])).toBe(saved);
  await run([...args, '--remove']);
  expect(text(home, name)).toBe(saved);
});

test.each(['', '\n', '// Nothing yet', '{}', '{"mcpServers":{}}', '{"other":1}'])(
  '%j gets its first entry',
  async (saved) => {
    const { home, run } = computer({ [cursorFile]: saved });
    expect((await run(cursor)).status).toBe(0);
    expect(Object.keys(parsed(join(home, cursorFile)).mcpServers)).toEqual(['notes']);
  },
);

test('installing again updates the entry, under its own name and with what the person added', async () => {
  const mine = {
    command: 'npx',
    args: ['-y', 'tabwire@latest', 'notes.example'],
    env: { A: '1' },
    timeout: 5,
  };
  const { home, run } = computer({ [cursorFile]: JSON.stringify({ mcpServers: { other: {}, mine } }) });
  await run([...cursor, '--port', '5000']);
  const args = [expect.stringMatching(/cli\.js$/), site, '--port', '5000'];
  expect(parsed(join(home, cursorFile)).mcpServers).toEqual({
    other: {},
    mine: { ...mine, command: expect.toSatisfy(isAbsolute), args },
  });
  await run([...cursor, '--remove']);
  expect(JSON.parse(text(home, cursorFile))).toEqual({ mcpServers: { other: {} } });
});

test.each([
  ['{\n"mcpServers": {}\n"a": 1}', /not valid JSON at line 3: comma expected/],
  ['[]', /not hold a JSON object/],
  ['{"mcpServers": []}', /not a set of named servers/],
  ['{"mcpServers": {"a": {}}, "mcpServers": {"b": {}}}', /each appear once/],
  [
    '{"mcpServers": {"notes": {"command": "other", "args": ["notes.example"]}}}',
    /called "notes" already.*--name/,
  ],
  [Buffer.from('\ufeff{}', 'utf16le'), /not saved as UTF-8/],
  [Buffer.from('{"a": "é"}', 'latin1'), /not saved as UTF-8/],
])('an unusable file is left alone and named, and other clients go on (%#)', async (saved, reason) => {
  const { home, run } = computer({ [cursorFile]: saved });
  const { status, stderr } = await run([...cursor, '--client', 'gemini']);
  expect([status, stderr]).toEqual([1, expect.stringMatching(reason)]);
  expect(stderr).toContain(join(home, cursorFile));
  expect(readFileSync(join(home, cursorFile))).toEqual(Buffer.from(saved));
  expect(parsed(join(home, '.gemini/settings.json')).mcpServers).toHaveProperty('notes');
});

test('broken TOML is named by line, without quoting it', async () => {
  const { stderr } = await computer({ '.codex/config.toml': 'a = 1\ntoken = "secret\n' }).run([
    'install',
    site,
    '--client',
    'codex',
  ]);
  expect(stderr).toMatch(/config\.toml alone.*not valid TOML at line 2/);
  expect(stderr).not.toContain('secret');
});

test('a dry run, and removing what is not there, write nothing', async () => {
  const { home, run } = computer();
  expect((await run([...cursor, '--dry-run'])).stdout).toMatch(/would set "notes" to .*notes\.example/);
  expect(await run([...cursor, '--remove'])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/no entry/),
  });
  expect(readdirSync(home)).toEqual([]);
});

test.skipIf(process.platform === 'win32')('a linked file stays linked, and keeps its mode', async () => {
  const { home, run } = computer({ 'dotfiles/mcp.json': '{}', '.cursor/other': '' });
  const real = join(home, 'dotfiles/mcp.json');
  const { mode } = statSync(real);
  symlinkSync(real, join(home, cursorFile));
  await run(cursor);
  expect(lstatSync(join(home, cursorFile)).isSymbolicLink()).toBe(true);
  expect([statSync(real).mode, Object.keys(parsed(real).mcpServers)]).toEqual([mode, ['notes']]);
});

test.each([
  ['https://app.notes.example/', 'notes'],
  ['https://app.example/', 'app'],
  ['http://localhost:3000/', 'localhost-3000'],
  ['https://my_team.example/a-very-long/path/', 'my-team-a-very-lon'],
])('%s is called %s', (href, name) => {
  expect(serverName(new URL(href))).toBe(name);
});

test.each(['TABWIRE_HOME', 'XDG_CONFIG_HOME'])(
  'an entry tells the bridge of %s, where its key is',
  async (name) => {
    const folder = scratch();
    const { home, run } = computer({}, { [name]: folder });
    await run(['install', await siteWith(), '--client', 'cursor']);
    const { mcpServers } = JSON.parse(readFileSync(join(home, '.cursor/mcp.json'), 'utf8'));
    expect(Object.values(mcpServers)).toMatchObject([{ env: { [name]: folder } }]);
  },
);
