import type { Page } from 'puppeteer-core';
import { expect, test } from 'vitest';
import { launchChromium, sharedBrowser } from '../support/browser.ts';
import { connected, paired, press, ran, shown } from '../support/person.ts';

const profile = sharedBrowser(() => launchChromium(['--enable-features=WebMCP']));
const choose = ['Also allow in-browser AI agents'];

const listed = (page: Page): Promise<any[]> =>
  page.evaluate(async () =>
    (await (document as any).modelContext.getTools()).map(({ window: _, ...tool }: any) => tool),
  );
const names = (page: Page) => expect.poll(async () => (await listed(page)).map(({ name }) => name));

const execute = (page: Page, name: string, input = {}) =>
  page.evaluate(
    async (wanted, given) => {
      const { modelContext } = document as any;
      const tool = (await modelContext.getTools()).find((each: any) => each.name === wanted);
      const control = new AbortController();
      Object.assign(window, { cancel: () => control.abort() });
      return modelContext.executeTool(tool, given, { signal: control.signal }).then(JSON.parse, String);
    },
    name,
    input,
  );
const text = async (...given: Parameters<typeof execute>) => (await execute(...given)).content[0].text;

test('nothing is exported without the option', async () => {
  const { agent, page } = await paired(await profile());
  await agent.call('echo', { text: 'settled' });
  expect(await listed(page)).toEqual([]);
});

test('exported tools pass the gate, follow the page, survive a reload and leave with the pairing', async () => {
  const { agent, page } = await paired(await profile(), {
    choose,
    options: () => ({ screenshot: true, restorePoint: { document: () => 'one', save() {} } }),
    tools: (tabwire) => {
      tabwire.tool({ name: 'upload', description: 'Up.', effect: 'write', files: { file: {} }, run() {} });
    },
  });
  await names(page).toContain('echo');
  const tools = Object.fromEntries((await listed(page)).map((tool) => [tool.name, tool]));
  expect(tools.upload).toBeUndefined();
  expect(tools.echo.annotations).toMatchObject({ readOnlyHint: true, consequentialHint: false });
  expect(tools.wipe.annotations).toMatchObject({ readOnlyHint: false, consequentialHint: true });
  expect(tools.wipe.inputSchema.properties).toHaveProperty('confirm');

  const long = 'é'.repeat(50_000);
  expect(await text(page, 'echo', { text: long })).toBe(long);
  expect((await execute(page, 'screenshot_viewport')).content[0].data).toMatch(/^iVBOR/);
  expect(await execute(page, 'add', { text: 7 })).toMatchObject({ isError: true });
  expect(await text(page, 'wipe')).toMatch(/^confirm-required/);
  expect(await text(page, 'wipe', { confirm: true })).toBe('wiped');

  const cancelled = execute(page, 'publish');
  await shown(page, 'question').toContain('publish');
  await page.evaluate('cancel()');
  expect(await cancelled).toMatch(/AbortError/);
  await shown(page, 'question').toBeNull();
  await press(page, 'Pause');
  expect(await text(page, 'add', { text: 'no' })).toMatch(/^paused/);
  expect(await ran(page)).toEqual(['wipe']);
  await press(page, 'Resume');

  await page.evaluate(
    "window.remove = agent.tool({ name: 'echo', description: 'New.', effect: 'read', run: () => 'new' })",
  );
  await expect
    .poll(async () => (await listed(page)).find(({ name }) => name === 'echo')?.description)
    .toBe('New.');
  expect(await text(page, 'echo')).toBe('new');
  await page.evaluate('remove()');
  await names(page).not.toContain('echo');

  await page.reload();
  await connected(page);
  await names(page).toContain('echo');
  await agent.call('session_disconnect');
  await names(page).toEqual([]);
});

test("a page's WebMCP tools are adopted with their effects, followed, and never exported again", async () => {
  const { agent, page } = await paired(await profile(), {
    choose,
    tools: async (tabwire) => {
      const register = (name: string, execute: unknown, more = {}, options = {}) =>
        (document as any).modelContext.registerTool(
          { name, description: 'Native.', execute, ...more },
          options,
        );
      const inputSchema = { type: 'object', properties: { n: { type: 'number' } }, required: ['n'] };
      const annotations = { readOnlyHint: true };
      await register('cart.total', ({ n }: any) => ({ total: n * 2 }), { inputSchema, annotations });
      await register('cart.add', () => ({ content: [{ type: 'text', text: 'in the cart' }] }));
      await register('cart.empty', () => sessionStorage.setItem('ran', '["emptied"]'));
      await register('tool_list', () => 'reserved');
      await register('where', () => 'native');
      Object.assign(window, {
        register,
        stop: tabwire.adoptModelContext({ effects: { 'cart.add': 'write' } }),
      });
    },
  });
  await names(page).toContain('echo');
  expect(await agent.json('cart_total', { n: 21 })).toEqual({ total: 42 });
  expect(await agent.error('cart_total', { n: [] })).toMatch(/^invalid-input/);
  expect(await agent.call('cart_add')).toBe('in the cart');
  expect(await agent.call('where')).toBe('/');

  const unclassified = agent.call('cart_empty');
  await shown(page, 'question').toContain('cart_empty');
  expect(await ran(page)).toEqual([]);
  await press(page, 'Allow', 'question');
  expect(await unclassified).toBe('Done.');
  expect(await ran(page)).toEqual(['emptied']);
  await names(page).not.toContain('cart_total');

  await page.evaluate(
    "window.later = new AbortController(); register('later', () => 'here', { annotations: { readOnlyHint: true } }, later)",
  );
  await expect.poll(agent.toolNames).toContain('later');
  expect(await agent.call('later')).toBe('here');
  const offered = () => expect.poll(async () => (await agent.tabs())[0].tools);
  await page.evaluate('later.abort()');
  await offered().not.toContain('later');
  await page.evaluate('stop()');
  await offered().not.toContain('cart_total');
  await offered().toContain('echo');
});
