import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import type { Page } from 'puppeteer-core';
import { renderToString } from 'react-dom/server';
import { expect, test } from 'vitest';
import { createTabwire } from '../../dist/browser/tab.js';
import { sharedBrowser } from '../support/browser.ts';
import { inPage, openPage, paired } from '../support/person.ts';
import { type Site, startSite } from '../support/site.ts';
import { counter } from './counter.js';

const profile = sharedBrowser();
const onServer = () => renderToString(counter({ agent: createTabwire({ app: 'Counter', console: true }) }));

const { outputFiles } = await build({
  stdin: {
    resolveDir: fileURLToPath(new URL('.', import.meta.url)),
    contents: `import { flushSync } from 'react-dom';
      import { hydrateRoot } from 'react-dom/client';
      import { counter } from './counter.js';
      const { tool } = agent;
      Object.assign(window, { registrations: 0, complaints: [] });
      agent.tool = (each) => (registrations++, tool(each));
      console.error = (...words) => complaints.push(words.join(' '));
      const holder = document.body.appendChild(document.createElement('div'));
      holder.appendChild(document.createElement('output')).textContent = 'unpaired';
      const root = hydrateRoot(holder, counter({ agent }), { onRecoverableError: console.error });
      window.render = (props) => flushSync(() => root.render(props && counter({ agent, ...props })));`,
  },
  bundle: true,
  write: false,
  logLevel: 'error',
  format: 'esm',
  define: { 'process.env.NODE_ENV': '"development"' },
});

async function hydrate(page: Page, site: Site) {
  site.intercept = (_request, response) =>
    response.writeHead(200, { 'content-type': 'text/javascript' }).end(outputFiles[0]?.text);
  await page.evaluate("import('/tabwire/counter.js')");
  await inPage(page, () => (window as any).registrations).toBeGreaterThan(0);
}

test('renders on a server, where there is no DOM', () => {
  const { log } = console;
  expect(onServer()).toBe('<output>unpaired</output>');
  expect(console.log).toBe(log);
});

test('hydrates in a paired tab, runs the latest closure, and registers again only for a new descriptor', async () => {
  const { agent, page, site } = await paired(await profile());
  await hydrate(page, site);
  await inPage(page, () => document.querySelector('output')?.textContent).toBe('connected');
  await expect.poll(agent.toolNames).toContain('count');
  expect(await agent.call('count', { plus: 1 })).toBe('1');

  await page.evaluate('registrations = 0; for (let count = 1; count <= 10; count++) render({ count })');
  expect(await agent.call('count', { plus: 11 })).toBe('21');
  expect(await agent.error('count', { plus: 1 })).toContain('too small');
  await page.evaluate('render({ allowed: () => undefined })');
  expect(await agent.error('count', { plus: 1 })).toMatch(/^forbidden/);
  expect(await page.evaluate('registrations')).toBe(0);

  // As hot reloading does: the component starts afresh, and so does the module that made the instance.
  const changes = agent.listChanges;
  await page.evaluate("render({ key: 'fresh', count: 5 })");
  expect(
    await page.evaluate("import('/kit/tab.js').then((kit) => kit.createTabwire({ app: 'New' }) === agent)"),
  ).toBe(true);
  expect(await agent.call('count', { plus: 6 })).toBe('11');
  expect(agent.listChanges).toBe(changes);

  await page.evaluate("render({ key: 'fresh', effect: 'write' })");
  const annotations = async () =>
    (await agent.client.listTools()).tools.find(({ name }: any) => name === 'count')?.annotations;
  await expect.poll(annotations).toMatchObject({ readOnlyHint: false });
  await agent.call('session_disconnect');
  await inPage(page, () => document.querySelector('output')?.textContent).toBe('unpaired');
  expect(await page.evaluate('complaints')).toEqual([]);
});

test('the tool is there as soon as a render is flushed, and gone when it is off or unmounted', async () => {
  const site = await startSite();
  const page = await openPage(await profile(), site, '/bare');
  await hydrate(page, site);
  const seen = await page.evaluate(`import('/kit/testing.js').then(async ({ pairTestAgent }) => {
    const tester = await pairTestAgent(agent);
    const { text } = await tester.call('count', { plus: 2 });
    return [text, ...[{ offered: false }, {}, null].map((props) => (render(props), tester.tools().length))];
  })`);
  expect(seen).toEqual(['2', 0, 1, 0]);
});
