// Shows the interface alone, under the strictest policy that a page can have, to tests that feed it views.
import { readFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import { createRequire } from 'node:module';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import type { BrowserContext, Page } from 'puppeteer-core';
import { expect, onTestFinished } from 'vitest';
import type { View } from '../../src/tab/view.ts';
import { partText, press } from '../support/person.ts';
import { listening } from '../support/scratch.ts';

const policy =
  "default-src 'none'; script-src 'self'; connect-src 'self'; img-src data:; " +
  "require-trusted-types-for 'script'; trusted-types 'none'";

const html = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Notes</title>
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<link rel="icon" href="data:,"><script type="module" src="/fixture.js"></script>
<header>Notes</header><footer>About</footer>
<main><h1>Notes</h1><input id="app" aria-label="Note"><dialog id="modal"><button>Close</button></dialog></main>`;

const { outputFiles } = await build({
  entryPoints: [fileURLToPath(new URL('fixture.ts', import.meta.url))],
  bundle: true,
  splitting: true,
  format: 'esm',
  outdir: 'unwritten',
  write: false,
  loader: { '.css': 'text' },
});

/** The last element of the interface that matches, and says `text` if that is given. Waits for one. */
async function find(page: Page, selector: string, text = ''): Promise<any> {
  return page.waitForFunction(
    (selector, text) =>
      [...document.querySelectorAll('tabwire-ui')]
        .flatMap((host) => [...(host.shadowRoot?.querySelectorAll(selector) ?? [])])
        .findLast((each) => !text || each.textContent === text),
    { polling: 20 },
    selector,
    text,
  );
}

/** A page for one test, which fails if the page threw or broke its policy. */
export async function openStage(context: BrowserContext) {
  const files = new Map(outputFiles.map(({ path, text }) => [`/${basename(path)}`, text]));
  const server = createServer((request, response) => {
    const { url = '' } = request;
    if (url.startsWith('/tabwire/')) return stage.api?.(request, response);
    const [type, body] = url === '/' ? ['text/html', html] : ['text/javascript', files.get(url)];
    if (!body) stage.missed.push(url);
    response.writeHead(body ? 200 : 404, { 'content-type': type, 'content-security-policy': policy });
    response.end(body);
  });
  const page = await context.newPage();
  const stage = {
    page,
    files,
    url: `http://127.0.0.1:${await listening(server)}`,
    /** Paths that were asked for and are not in `files`. */
    missed: [] as string[],
    /** Set this to answer requests under /tabwire. */
    api: undefined as RequestListener | undefined,
    show: (view: View) => page.evaluate(`show(${JSON.stringify(view)})`),
    /** The actions called since this was last asked. */
    acts: async () => JSON.parse((await page.evaluate('JSON.stringify(acts.splice(0))')) as string),
    find: (selector: string, text?: string) => find(page, selector, text),
    click: (label: string) => press(page, label),
    has: async (part: string) => (await partText(page, part)) !== null,
    text: (part: string) => find(page, `[part~="${part}"]`).then(() => partText(page, part)),
    focused: () =>
      page.evaluate(() => {
        const element = document.activeElement?.shadowRoot?.activeElement ?? document.activeElement;
        return element?.ariaLabel ?? (element?.textContent || element?.id);
      }),
  };

  const errors: unknown[] = [];
  page.on('pageerror', (error) => errors.push(error));
  onTestFinished(async () => expect([errors, await page.evaluate('violations')]).toEqual([[], []]));
  await page.setViewport({ width: 900, height: 900 });
  await page.goto(stage.url);
  return stage;
}

const require = createRequire(import.meta.url);
const axe = readFileSync(require.resolve('axe-core/axe.min.js'), 'utf8');

export async function axeViolations(page: Page): Promise<string[]> {
  if (!(await page.evaluate('"axe" in window'))) await page.evaluate(axe);
  // Without `preload`, axe fetches no stylesheets of its own, which the policy would refuse.
  const { violations }: any = await page.evaluate('axe.run({ preload: false })');
  return violations.flatMap(({ id, nodes }: any) => nodes.map(({ html }: any) => `${id}: ${html}`));
}
