import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { startAgent } from '../support/agent.ts';
import { sharedBrowser } from '../support/browser.ts';
import { connected, openDialog, openPage, pair, partText, problem, shown } from '../support/person.ts';
import { type Site, startSite } from '../support/site.ts';

const profile = sharedBrowser();

/** The library's files that the browser has fetched since this was last asked. */
function fetched(site: Site) {
  const paths = new Set(site.requests.splice(0).filter((path) => path.startsWith('/kit/')));
  const files = [...paths].map((path) =>
    readFileSync(new URL(`../../dist/browser/${path.slice(5)}`, import.meta.url)),
  );
  return { text: files.join(), gzipped: files.reduce((sum, file) => sum + gzipSync(file).length, 0) };
}

test('a page fetches the library in steps: little while unpaired, and no curve or dialog to resume', async () => {
  const site = await startSite({
    options: () => ({ screenshot: true, console: true, panels: { main: 'main' } }),
    tools: (agent) => void agent.adoptModelContext(),
  });
  const agent = await startAgent(site);
  const page = await openPage(await profile(), site);
  await agent.code();
  expect(fetched(site).gzipped).toBeLessThanOrEqual(4000);

  const [curve, dialog, renderer] = [
    'CPaceRistretto255',
    'Pairing code from your agent',
    'background-clip--text',
  ];
  await pair(page, agent);
  const pairing = fetched(site);
  expect([curve, dialog].filter((mark) => pairing.text.includes(mark))).toEqual([curve, dialog]);
  expect(pairing.text).not.toContain(renderer);
  // This holds the present size. The aim is 50 kB, of which the curve, Zod and Preact alone take 27.
  expect(pairing.gzipped).toBeLessThanOrEqual(73_000);

  await page.reload();
  await connected(page);
  await shown(page, 'chip').toContain('Agent connected');
  expect(await agent.call('where')).toBe('/');
  const resumed = fetched(site);
  expect(resumed.text).toContain('Agent connected');
  expect([curve, dialog, renderer].filter((mark) => resumed.text.includes(mark))).toEqual([]);

  await agent.raw('screenshot_viewport');
  expect(fetched(site).text).toContain(renderer);
});

test.each([
  ['both the probe and the socket', "'self'"],
  ['the socket alone', "'self' http://127.0.0.1:*"],
])('a policy that blocks %s is named, and the connect-src that it gives mends it', async (_, allowed) => {
  const policy = (more = '') => `default-src 'none'; script-src 'self'; connect-src ${allowed} ${more}`;
  const blocked = await startSite({ policy: policy() });
  const first = await startAgent(blocked);
  await first.code();
  const page = await openPage(await profile(), blocked);
  await openDialog(page);
  await problem(page).toBe('csp');
  const [, advice] =
    /Content-Security-Policy.*connect-src: (.*)/.exec((await partText(page, 'problem')) ?? '') ?? [];
  await first.client.close();

  const mended = await startSite({ policy: policy(advice), ports: blocked.ports });
  const agent = await startAgent(mended);
  await pair(await openPage(await profile(), mended), agent);
  expect(await agent.call('echo', { text: 'through' })).toBe('through');
});
