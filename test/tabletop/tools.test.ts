import { exec } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { type AgentOptions, startAgent } from '../support/agent.ts';
import { sharedBrowser } from '../support/browser.ts';
import { allow, press, shown } from '../support/person.ts';
import { scratch } from '../support/scratch.ts';
import { sharedApp } from './app.ts';
import { agentOf, click, connect, makeKey, newcomer, sees, signUp, visit } from './visitor.ts';

const profile = sharedBrowser();
const app = sharedApp();

async function pairedLobby(given: AgentOptions & { scopes?: string[]; choose?: string[] } = {}) {
  const { account, page } = await newcomer(await profile(), app);
  const agent = await agentOf(app, { ...given, key: await makeKey(page, given.scopes) });
  await click(page, 'Tabletop lobby');
  await page.waitForSelector('.lobby');
  await connect(page, agent, given.choose);
  return { account, page, agent };
}

test("the printed steps lead a newcomer to an agent's first call", async () => {
  const home = scratch();
  const [login, install] = app.printed.match(/^ +node .+/gm) as string[];
  function run(line: string) {
    const child = exec(line, { cwd: home, env: { PATH: process.env.PATH, HOME: home, TABWIRE_HOME: home } });
    onTestFinished(() => void child.kill());
    const terminal = { text: '', exited: once(child, 'exit') };
    child.stdout?.on('data', (chunk) => {
      terminal.text += chunk;
    });
    return terminal;
  }

  const terminal = run(login);
  await expect.poll(() => terminal.text).toContain('Waiting');
  const page = await visit(await profile(), /http:\S+/.exec(terminal.text)?.[0] as string);
  await Promise.all([page.waitForNavigation(), click(page, 'Sign in')]);
  await signUp(page, 'Newcomer');
  await page.waitForSelector('#code');
  await page.type('#code', /\w{4}-\w{4}-\w{4}$/m.exec(terminal.text)?.[0] as string);
  await page.click('[name=access]');
  await Promise.all([page.waitForNavigation(), click(page, 'Approve')]);
  expect(await terminal.exited).toEqual([0, null]);

  const config = join(home, 'mcp.json');
  expect(await run(`${install} --client cursor --config "${config}"`).exited).toEqual([0, null]);
  const [{ args }]: any[] = Object.values(JSON.parse(readFileSync(config, 'utf8')).mcpServers);
  const agent = await startAgent({ url: args[1], home }, { script: args[0] });

  const { url, code } = await agent.json('session_connect');
  await page.goto(url);
  await press(page, 'Continue');
  await allow(page, code);
  await agent.call('session_status', { wait: true });
  expect(await agent.call('lobby_read')).toContain('Lantern Trail');
});

test('the manifest holds every tool that a page offers: 20 to 30, in under 20 KB', async () => {
  const { agent } = await pairedLobby();
  const offered = new Set<string>();
  const look = async () => (await agent.tabs())[0].tools.map((name: string) => offered.add(name));
  await look();
  await agent.call('project_create', { name: 'Any' });
  await look();
  await agent.call('page_open', { page: 'lobby' });
  await agent.call('table_create', { game: 'sample' });
  await look();

  const manifest = await (await fetch(`${app.site}/.well-known/tabwire.json`)).json();
  expect(new Set(manifest.tools.map(({ name }: any) => name))).toEqual(offered);
  expect(offered.size).toBeGreaterThanOrEqual(20);
  expect(offered.size).toBeLessThanOrEqual(30);
  expect(Buffer.byteLength(JSON.stringify(await agent.client.listTools()))).toBeLessThan(20_000);

  for (const [tool, input] of [
    ['screenshot_viewport', {}],
    ['screenshot_panel', { panel: 'canvas' }],
  ] as const) {
    expect((await agent.raw(tool, input)).content.map(({ type }: any) => type)).toContain('image');
  }
  expect(await agent.call('console_messages', { errorsOnly: true })).not.toContain('Content Security');
});

test('a key that may only read can look at every page, and change nothing', async () => {
  const { account, agent } = await pairedLobby({ scopes: ['See your projects'] });
  const editor = await account.newProject({ sample: true });
  const { table } = await editor.call('playtest_start');
  await editor.leave();
  const refused = async (tool: string, input = {}) =>
    expect(await agent.error(tool, input)).toMatch(/forbidden.*scope/s);

  await refused('project_create', { name: 'Mine' });
  await agent.call('page_open', { page: 'editor', id: editor.view.id });
  expect(await agent.json('project_read')).toMatchObject({ entities: { card: 24 }, lease: true });
  await refused('entities_delete', { ids: ['night'], confirm: true });
  await refused('project_publish');
  await agent.call('page_open', { page: 'table', id: table });
  expect(await agent.json('table_read')).toMatchObject({ yourSeat: null });
  await refused('seat_take');
});

test('2,000 entities are read in pages, each of them once', async () => {
  const { agent } = await pairedLobby();
  await agent.call('project_create', { name: 'Large' });
  const { ids } = await agent.json('entities_create', { entities: Array(2000).fill({ kind: 'token' }) });
  expect((await agent.call('project_read')).length).toBeLessThan(500);
  expect((await agent.call('entities_list')).length).toBeLessThan(10_000);

  const listed: string[] = [];
  for (let offset = 0; offset !== undefined; ) {
    const page = await agent.json('entities_list', { offset, limit: 200 });
    listed.push(...page.items.map(({ id }: any) => id));
    offset = page.nextOffset;
  }
  expect(listed).toEqual(ids);
});

test('bad input is refused with its cause, and changes nothing', async () => {
  const folder = scratch({ 'letter.png': 'Not a picture.' });
  const { page, agent } = await pairedLobby({ args: ['--allow-dir', folder] });
  expect(await agent.error('page_open', { page: 'editor', id: 'nothing' })).toContain('no such project');
  expect(page.url()).toBe(`${app.site}/play`);
  await agent.call('project_create', { name: 'Careful' });
  const before = await agent.call('project_read');

  const create = (second: object) => agent.error('entities_create', { entities: [{ kind: 'die' }, second] });
  expect(await create({ kind: 'die', color: 'red' })).toMatch(/invalid-input.*#rrggbb/s);
  expect(await create({ kind: 'card', deck: 'none' })).toMatch(/invalid-input.*Create the deck/s);
  const file = { path: join(folder, 'letter.png') };
  expect(await agent.error('image_import', { file })).toMatch(/invalid-input.*not an image/s);
  expect(await agent.call('project_read')).toBe(before);
});

test('questions say what would be deleted, and only a click deletes a project', async () => {
  const { page, agent } = await pairedLobby({ choose: ['Ask me each time'] });
  await agent.call('project_create', { name: 'Doomed', sample: true });
  const denied = agent.error('entities_delete', { ids: ['night'], confirm: true });
  await shown(page, 'question').toContain('Delete Night deck, with 24 cards inside.');
  await press(page, 'Deny', 'question');
  expect(await denied).toContain('human-denied');

  const deleted = agent.call('project_delete');
  await shown(page, 'question').toContain('Delete “Doomed” with its versions');
  await press(page, 'Allow', 'question');
  await deleted;
  expect((await agent.json('lobby_read')).projects).toEqual([]);
  await sees(page, 'h2').toContain('Your projects');
});

test('a play-test whose pop-up is blocked opens from a button, and joins', async () => {
  const { page, agent } = await pairedLobby();
  await agent.call('project_create', { name: 'Blocked', sample: true });
  // The browser allows one pop-up for each recent click.
  let table: string | undefined;
  while (!table) {
    const started = await agent.json('playtest_start');
    if (started.tab === 'blocked') table = started.table;
  }
  await press(page, 'Open tab', 'blocked-tab');
  await expect.poll(agent.tabs).toContainEqual(
    expect.objectContaining({
      page: `${app.site}/table/${table}`,
      tools: expect.arrayContaining(['seat_take']),
    }),
  );
});
