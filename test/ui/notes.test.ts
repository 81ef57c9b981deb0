// The notes example as a newcomer meets it: started by its script, and used through the command that it prints.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { cli, startAgent, textOf } from '../support/agent.ts';
import { sharedBrowser } from '../support/browser.ts';
import { allow, inPage, openDialog, press, shown } from '../support/person.ts';
import { scratch } from '../support/scratch.ts';
import { freePorts } from '../support/site.ts';
import { axeViolations } from './stage.ts';

const freshProfile = sharedBrowser();
const checkout = fileURLToPath(new URL('../..', import.meta.url));

/** Serves a copy, which differs only in its ports, so that the test never meets a bridge in real use. */
async function serveNotes() {
  const folder = scratch();
  cpSync(join(checkout, 'examples/notes'), folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(checkout, join(folder, 'node_modules/tabwire'), 'junction');
  const tools = join(folder, 'public/tools.js');
  const [before, after] = readFileSync(tools, 'utf8').split(/(?<=ports = )\[.*\]/);
  expect(after).toBeDefined();
  writeFileSync(tools, before + JSON.stringify(await freePorts(1)) + after);

  const server = spawn(process.execPath, [join(folder, 'serve.js')], {
    env: { PORT: '0' },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => void server.kill());
  const printed = String(await once(server.stdout, 'data'));
  const [, script, url] = /^ {2}node "?(.+?)"? (http\S+)$/m.exec(printed) ?? [];
  expect(script).toBe(cli);
  return { url, home: scratch() };
}

test('a person and their agent share one list of notes, under the page’s strict policy', async () => {
  const site = await serveNotes();
  const [agent, page] = await Promise.all([
    startAgent(site, { name: 'Claude Code' }),
    (await freshProfile()).newPage(),
  ]);
  const errors: unknown[] = [];
  page.on('pageerror', (error) => errors.push(error));
  await page.exposeFunction('report', (what: string) => errors.push(what));
  await page.evaluateOnNewDocument(
    "addEventListener('securitypolicyviolation', (event) => report(event.violatedDirective + ' ' + event.blockedURI))",
  );
  await page.goto(site.url);
  const rows = () =>
    inPage(page, () => [...document.querySelectorAll('#notes span')].map((row) => row.textContent));

  expect(await agent.toolNames()).toEqual(
    expect.arrayContaining(['note_add', 'note_delete', 'note_list', 'note_mark', 'screenshot_viewport']),
  );
  await page.type('#text', 'Book the ferry\n');
  const code = await agent.code();
  await openDialog(page);
  await allow(page, code);
  await agent.call('session_status', { wait: true });
  await shown(page, 'chip').toContain(`Agent connected: ${agent.name}`);

  const [ferry] = await agent.json('note_list');
  const added = await agent.json('note_add', { text: '<b>Pack</b> the tent' });
  await agent.call('note_mark', { id: ferry.id, done: true });
  await rows().toEqual(['Book the ferry', '<b>Pack</b> the tent']);
  expect(await page.$eval('#count', (count) => count.textContent)).toBe('1 of 2 done');
  expect(await agent.error('note_mark', { id: 'nothing', done: true })).toContain('No note has the id');
  expect((await agent.raw('screenshot_viewport')).content[0]).toMatchObject({ type: 'image' });

  await page.emulateMediaFeatures([{ name: 'prefers-reduced-motion', value: 'reduce' }]);
  expect(await axeViolations(page)).toEqual([]);

  const denied = agent.raw('note_delete', { id: ferry.id, confirm: true });
  await shown(page, 'question').toContain('Delete the note “Book the ferry”.');
  await press(page, 'Deny', 'question');
  expect(textOf(await denied)).toContain('human-denied');
  const allowed = agent.call('note_delete', { id: ferry.id, confirm: true });
  await press(page, 'Allow', 'question');
  await allowed;
  await rows().toEqual([added.text]);

  await page.reload();
  await shown(page, 'chip').toContain('Agent connected');
  await page.click('#notes button');
  expect(await agent.json('note_list')).toEqual([]);
  expect(errors).toEqual([]);
});
