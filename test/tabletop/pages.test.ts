// Tabletop as people use it, with no agent.
import { join } from 'node:path';
import type { Page } from 'puppeteer-core';
import { expect, test } from 'vitest';
import { sharedBrowser } from '../support/browser.ts';
import { inPage, shown } from '../support/person.ts';
import { scratch } from '../support/scratch.ts';
import { axeViolations } from '../ui/stage.ts';
import { password, sharedApp } from './app.ts';
import { click, newcomer, sees, signUp, visit } from './visitor.ts';

const profile = sharedBrowser();
const app = sharedApp();

/** The editor on a new project, and a second member of its room, who sees what the server holds. */
async function editing() {
  const { account, page } = await newcomer(await profile(), app);
  await click(page, 'New project');
  await click(page, 'Create');
  await page.waitForSelector('[data-piece=night]');
  return { page, saved: await account.enter(new URL(page.url()).pathname.slice(1)) };
}

async function drag(page: Page, selector: string, by: number) {
  const { x, y } = await (await page.locator(selector).waitHandle()).clickablePoint();
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + by, y, { steps: 3 });
  await page.mouse.up();
}

const field = (label: string) => `::-p-xpath(//label[text()="${label}"]/*)`;

test('every page passes axe and fits its window, wide and narrow', async () => {
  const page = await visit(await profile(), app.site);
  await page.emulateMediaFeatures([{ name: 'prefers-reduced-motion', value: 'reduce' }]);
  async function check(selector: string) {
    await page.waitForSelector(selector);
    for (const width of [360, 1280]) {
      await page.setViewport({ width, height: 800 });
      expect(await axeViolations(page), selector).toEqual([]);
      expect(await page.evaluate('document.documentElement.scrollWidth'), selector).toBe(width);
    }
  }

  await check('.sign-in');
  await signUp(page, 'Host');
  await click(page, 'New project');
  await check('.dialog');
  await click(page, 'Create');
  await page.locator('.cards button').click();
  await check('.swatches');
  await click(page, 'Versions');
  await check('.versions');
  await click(page, 'Tabletop lobby');
  await click(page, 'Play');
  await click(page, 'Take a seat');
  await click(page, 'Draw');
  await check('.hand .card');
  await click(page, 'Tabletop lobby');
  await check('.lobby aside a');
  await click(page, 'bring your AI agent');
  await shown(page, 'settings').toContain('API keys');
  await check('.settings');
  await page.goto(`${app.site}/table/nothing`);
  await check('.dead-end');
});

test('signing in says what is wrong, and leads to the page that was asked for', async () => {
  const { email } = await app.signUp('Returner');
  const page = await visit(await profile(), `${app.site}/play/settings`);
  await click(page, 'Sign in');
  await page.type('[name=email]', email);
  await page.type('[name=password]', `${password}!\n`);
  await sees(page, '.problem').toContain('Invalid email or password');
  await page.keyboard.press('Backspace');
  await Promise.all([page.waitForNavigation(), page.keyboard.press('Enter')]);
  await sees(page, 'h1').toBe('Settings');
});

test('the editor saves a drag, a field and an image, and undoes a deletion', async () => {
  const { page, saved } = await editing();
  const deck = () => expect.poll(() => saved.view.game.entities.night);
  await drag(page, '[data-piece=night]', 100);
  await deck().toSatisfy(({ x }) => x > 100);

  await page.click('[data-piece=night]');
  await page.waitForSelector('.swatches');
  await page.locator(field('Name')).fill('Day deck');
  await click(page, 'Gold');
  await deck().toMatchObject({ name: 'Day deck', color: '#e0a526' });
  const sun = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle cx="1" cy="1" r="1"/></svg>';
  await (await page.$('input[type=file]'))?.uploadFile(join(scratch({ 'sun.svg': sun }), 'sun.svg'));
  await deck().toHaveProperty('image');

  await click(page, 'Delete');
  await deck().toBeUndefined();
  await click(page, 'Undo');
  await deck().toMatchObject({ name: 'Day deck' });
  await sees(page, '.tray header small').toBe('24 cards');
});

test('a refused value gives way to the saved one, and text that is being typed survives a reload', async () => {
  const { page, saved } = await editing();
  await page.locator(field('Seats')).fill('99');
  await page.keyboard.press('Enter');
  await sees(page, '.toast').toContain('seats');
  await expect.poll(() => page.$eval(field('Seats'), (input: any) => input.value)).toBe('4');

  await page.locator(field('In one line')).fill('Half a thought');
  await page.reload();
  await expect.poll(() => saved.view.game.about).toBe('Half a thought');
});

test('of 2,000 pieces, the canvas draws plain shapes from afar, and close up only those in view', async () => {
  const { account, page } = await newcomer(await profile(), app);
  const editor = await account.newProject();
  const { ids } = await editor.call('entities_create', { entities: Array(2000).fill({ kind: 'card' }) });
  await page.goto(`${app.site}/editor/${editor.view.id}`);
  const drawn = () =>
    inPage(page, () => ['.placed', '.placed .face'].map((each) => document.querySelectorAll(each).length));
  await drawn().toEqual([2000, 0]);
  await page.hover(`[data-piece=${ids[1000]}]`);
  await page.mouse.wheel({ deltaY: -1200 });
  await drawn().toSatisfy(([pieces, faces]) => pieces === faces && pieces > 0 && pieces < 200);
});

test('other players see a drag, and a table carries on after the server is killed', async () => {
  const { page } = await newcomer(await profile(), app);
  await click(page, 'Play');
  await click(page, 'Take a seat');
  await click(page, 'Draw');
  await sees(page, '.hand header small').toBe('1 card');
  const guest = await app.signUp('Guest');
  const address = new URL(page.url()).pathname.slice(1);

  await app.killAndRestart();
  const theirs = await guest.enter(address);
  await sees(page, '.seats').toContain('Watching: Guest');
  await sees(page, '.hand header small').toBe('1 card');
  await drag(page, '[data-piece=night]', 100);
  await expect.poll(() => theirs.view.pieces.night.x).toBeGreaterThan(100);
});
