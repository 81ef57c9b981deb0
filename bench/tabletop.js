// Times Tabletop's main tools through a real MCP client and browser, in a usual project and in one ten
// times its size, and the editor's frames in the larger one. By itself: node bench/tabletop.js
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import puppeteer from 'puppeteer-core';
import { chromiumOptions } from '../scripts/chromium.js';
import { launchTabletop } from '../test/tabletop/launch.js';
import { findButton } from './person.js';
import { freePort } from './stage.js';
import { median, quantile, timesOf } from './stats.js';

const cli = fileURLToPath(new URL('../dist/node/cli.js', import.meta.url));
const [usual, large] = [200, 2000];
const steps = 30;
const frameMs = 16;

/** Half of the cards lie in the deck, and half on the canvas. */
const gameOf = (size) => [
  { kind: 'deck', id: 'deck' },
  { kind: 'die', id: 'die' },
  ...Array.from({ length: size - 2 }, (_, index) => ({
    kind: 'card',
    id: `card${index}`,
    name: `Card ${index}`,
    symbol: String(index % 13),
    text: 'Move three squares, and then draw a card.',
    deck: index % 2 ? 'deck' : undefined,
  })),
];

async function signUpForKey() {
  const send = (method, path, body) =>
    fetch(path, { method, headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) });
  const account = { name: 'Benchmark', email: 'bench@example.com', password: crypto.randomUUID() };
  await send('POST', '/api/auth/sign-up/email', account);
  await send('PUT', '/tabwire/account/access', { access: true });
  const made = await send('POST', '/tabwire/account/keys', {
    name: 'bench',
    scopes: ['read', 'edit', 'play'],
  });
  return (await made.json()).key;
}

async function pair(page, call) {
  const { code } = JSON.parse(await call('session_connect'));
  await page.locator('[title="Connect AI agent"]').click();
  await page.waitForSelector('tabwire-ui >>> [part~=code]:enabled', { visible: true });
  await page.type('tabwire-ui >>> [part~=code]', code);
  await (await findButton(page, 'dialog', 'Allow'))();
  await call('session_status', { wait: true });
}

/** Calls tools, and keeps their times by label. The page first finishes drawing the call before. */
function stopwatch(page, call) {
  const times = {};
  async function time(label, tool, input) {
    await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
    const start = performance.now();
    const text = await call(tool, input);
    times[label] = [...(times[label] ?? []), performance.now() - start];
    return text;
  }
  return { times, time };
}

async function editProject(call, time, size) {
  const entities = gameOf(size);
  const ids = entities.map(({ id }) => id);
  await call('page_open', { page: 'lobby' });
  await call('project_create', { name: `${size} entities` });

  for (let round = 0; round < 3; round++) {
    await time('entities_create, all', 'entities_create', { entities });
    const { version } = JSON.parse(await time('version_save', 'version_save', { name: 'Whole' }));
    const changes = ids.map((id) => ({ id, color: '#2f7d6b' }));
    await time('entities_update, all', 'entities_update', { changes });
    await time('version_restore', 'version_restore', { version, confirm: true });
    await time('entities_delete, all', 'entities_delete', { ids, confirm: true });
  }
  await call('entities_create', { entities });
  for (let round = 0; round < 15; round++) {
    await time('entities_list, one page', 'entities_list', { offset: size - 50 });
    await time('entities_update, one', 'entities_update', {
      changes: [{ id: 'card0', name: `Ace ${round}` }],
    });
  }
}

async function playAtTable(call, time, page) {
  const { table } = JSON.parse(await call('playtest_start'));
  // One tab at a time, so that a second page's drawing is not in the figures.
  const opened = await page.browser().waitForTarget((target) => target.url().includes(table));
  await (await opened.page()).close();
  await page.bringToFront();
  const [{ id: tab }] = JSON.parse(await call('session_list_tabs')).tabs;
  await call('session_select_tab', { tab });
  await call('page_open', { page: 'table', id: table });
  await call('seat_take');
  for (let round = 0; round < 15; round++) {
    await time('table_read, one page', 'table_read');
    const { drawn } = JSON.parse(await time('cards_draw', 'cards_draw', { deck: 'deck' }));
    await time('card_play', 'card_play', { card: drawn[0].id });
    await time('dice_roll', 'dice_roll');
  }
}

/** The page's own CPU time for each step of a gesture, and the 95th percentile of the time between frames. */
async function smoothness(page, gesture) {
  const cdp = await page.createCDPSession();
  await cdp.send('Performance.enable', { timeDomain: 'threadTicks' });
  const busy = async () =>
    (await cdp.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration').value;
  const frames = await page.evaluateHandle(() => {
    const frames = { times: [], done: false };
    const note = (time) => frames.times.push(time) && (frames.done || requestAnimationFrame(note));
    requestAnimationFrame(note);
    return frames;
  });
  const before = await busy();
  await gesture();
  const cpu = (((await busy()) - before) * 1000) / steps;
  const { times } = await frames.evaluate((each) => Object.assign(each, { done: true }));
  await cdp.detach();
  const gaps = times.slice(1).map((time, index) => time - times[index]);
  return { cpu, frame: quantile(gaps, 0.95) };
}

async function gestureRows(page) {
  const { mouse } = page;
  async function drag({ x, y }) {
    await mouse.move(x, y);
    await mouse.down();
    await mouse.move(x + 60, y + 30, { steps });
    await mouse.up();
  }
  const piece = await page.$('[data-piece=card1000]');
  const dragging = async () => drag(await piece.clickablePoint());
  const wheel = (deltaY) => () => timesOf(steps, () => mouse.wheel({ deltaY }));
  const gestures = {
    'dragging a piece, all in view': dragging,
    'zooming in': wheel(-40),
    'dragging a piece, close up': dragging,
    'zooming out': wheel(40),
    panning: () => drag({ x: 20, y: 200 }),
  };
  const rows = [];
  for (const [doing, gesture] of Object.entries(gestures)) {
    const { cpu, frame } = await smoothness(page, gesture);
    const name = `Tabletop, 2,000 entities: ${doing}`;
    rows.push({ name: `${name}, page CPU a step`, value: cpu, unit: 'ms', target: { atMost: frameMs } });
    rows.push({ name: `${name}, p95 between frames`, value: frame, unit: 'ms' });
  }
  return rows;
}

async function measure(page, call) {
  const rows = [];
  const bySize = {};
  for (const size of [usual, large]) {
    const { times, time } = stopwatch(page, call);
    await editProject(call, time, size);
    if (size === large) rows.push(...(await gestureRows(page)));
    await playAtTable(call, time, page);
    bySize[size] = times;
  }
  const tools = Object.keys(bySize[usual]).flatMap((label) =>
    [usual, large].map((size) => ({
      name: `Tabletop, ${size.toLocaleString('en')} entities: ${label}`,
      value: median(bySize[size][label]),
      unit: 'ms',
    })),
  );
  return [...tools, ...rows];
}

export async function tabletopBench() {
  const cleanUps = [];
  try {
    const home = mkdtempSync(join(tmpdir(), 'tabletop-bench-'));
    cleanUps.push(() => rmSync(home, { recursive: true }));
    const app = await launchTabletop({ port: 0, bridgePort: await freePort() });
    cleanUps.push(app.stop);
    const browser = await puppeteer.launch(chromiumOptions(['--disable-popup-blocking']));
    cleanUps.push(() => browser.close());
    const page = await browser.newPage();
    await page.setViewport({ width: 1280, height: 800 });
    await page.goto(app.site);
    const env = { TABWIRE_HOME: home, TABWIRE_KEY: await page.evaluate(signUpForKey) };
    await page.reload();

    const client = new Client({ name: 'Benchmark', version: '1.0.0' });
    cleanUps.push(() => client.close());
    const args = [cli, app.site, '--no-relay'];
    await client.connect(new StdioClientTransport({ command: process.execPath, args, env }));
    async function call(name, input = {}) {
      const { content, isError } = await client.callTool({ name, arguments: input });
      if (isError) throw new Error(`${name} failed: ${content[0].text}`);
      return content[0].text;
    }
    await pair(page, call);
    return await measure(page, call);
  } finally {
    for (const cleanUp of cleanUps.reverse()) await cleanUp();
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const { name, value, unit } of await tabletopBench()) {
    console.log(`${value.toFixed(1).padStart(8)} ${unit}  ${name}`);
  }
}
