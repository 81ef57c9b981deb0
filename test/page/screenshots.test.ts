import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { expect, test } from 'vitest';
import { limits } from '../../src/protocol/limits.ts';
import { launchFirefox, sharedBrowser } from '../support/browser.ts';
import { inPage, paired } from '../support/person.ts';
import { listening } from '../support/scratch.ts';
import {
  blue,
  captionOf,
  decoded,
  difference,
  green,
  grey,
  imageOf,
  loosePolicy,
  red,
  setBody,
} from './pictures.ts';
import { scenes } from './scenes.ts';

const require = createRequire(import.meta.url);
const profile = sharedBrowser();
const profiles = { Chromium: profile, Firefox: sharedBrowser(launchFirefox) };
const options = () => ({ screenshot: true, panels: { side: '#side', gone: () => null } });
/** Neither the chip nor scroll bars are drawn. */
const withoutChip = '<style>tabwire-ui::part(dock) { display: none } * { scrollbar-width: none }</style>';

test.each(['Chromium', 'Firefox'] as const)("the viewport's picture matches %s's own", async (browser) => {
  const { agent, page, site } = await paired(await profiles[browser](), { options, policy: loosePolicy });
  const font = readFileSync(
    require.resolve('@fontsource-variable/fraunces/files/fraunces-latin-wght-normal.woff2'),
  );
  site.intercept = (_request, response) => response.end(font);
  for (const [name, [html, script = '']] of Object.entries(scenes)) {
    await setBody(page, html + withoutChip);
    await page.evaluate(script);
    const { data } = imageOf(await agent.raw('screenshot_viewport'));
    const real = await page.screenshot({ encoding: 'base64', captureBeyondViewport: false });
    expect.soft(await difference(page, data, real), name).toBeLessThan(0.005);
  }
  expect(site.requests).not.toContain('/never');
});

test('it works in a hidden tab under a strict policy, and leaves out the chip', async () => {
  const { agent, page, context } = await paired(await profile(), { options });
  await page.evaluate(() => {
    document.body.style.background = 'lime';
    document.body.style.color = 'lime';
    document.querySelector('button')?.remove();
    Object.assign(window, { before: document.querySelectorAll('*').length, violations: [] });
    addEventListener('securitypolicyviolation', (event) =>
      (window as any).violations.push(event.violatedDirective),
    );
  });
  await (await context.newPage()).bringToFront();
  await inPage(page, () => document.hidden).toBe(true);

  const result = await agent.raw('screenshot_viewport');
  expect(captionOf(result)).toContain('800×600');
  expect((await decoded(page, imageOf(result).data)).count(green)).toBe(800 * 600);
  expect(await page.evaluate('[document.querySelectorAll("*").length - before, violations]')).toEqual([
    0,
    [],
  ]);
});

test('private parts are masked wherever they are', async () => {
  const { agent, page } = await paired(await profile(), { options, policy: loosePolicy });
  const secret = 'style="color:red;font-size:30px"';
  await setBody(
    page,
    `<div id="side"><input type="password" value="hunter22" ${secret}>
    <input autocomplete="section-a current-password" value="█████" ${secret}>
    <p>Owed: <span data-tabwire-private ${secret}>${'███ '.repeat(20)}</span>
    <div data-tabwire-private style="height:20px;background:linear-gradient(red,red)"><b style="position:fixed;bottom:0;color:red">███</b></div>
    <div data-tabwire-private style="display:contents;color:red">███<p>███</div>
    <svg height="40"><text data-tabwire-private y="30" fill="red">███</text></svg>
    <select style="color:red;appearance:none;border:0"><option data-tabwire-private>███</select>
    <x-a><template shadowrootmode="open"><input type="password" value="x" ${secret}><slot data-tabwire-private></slot></template><b ${secret}>███</b></x-a>
    <iframe srcdoc='<p data-tabwire-private ${secret}>███</p><p style="color:blue">███'></iframe>
    <p style="color:lime">███</p></div>`,
  );
  for (const result of [
    await agent.raw('screenshot_viewport'),
    await agent.raw('screenshot_panel', { panel: 'side' }),
  ]) {
    const picture = await decoded(page, imageOf(result).data);
    expect(picture.count(red)).toBe(0);
    expect(picture.count(grey)).toBeGreaterThan(20_000);
    expect(Math.min(picture.count(green), picture.count(blue))).toBeGreaterThan(100);
  }

  await page.evaluate(() => document.body.toggleAttribute('data-tabwire-private'));
  expect(await agent.error('screenshot_panel', { panel: 'side' })).toMatch(/^forbidden.*private/);
  expect((await decoded(page, imageOf(await agent.raw('screenshot_viewport')).data)).count(green)).toBe(0);
});

test('a redrawn panel holds that panel alone, in view or not, and says that it is redrawn', async () => {
  const { agent, page } = await paired(await profile(), { options, policy: loosePolicy });
  await setBody(
    page,
    `<div style="background:blue;padding:50px;height:3000px">
    <div id="side" style="width:300px;height:200px"><div style="height:50px;background:lime"></div></div>
    <div style="position:fixed;inset:0;background:red"><svg><defs></defs></svg></div></div>`,
  );
  for (const top of [0, 2000]) {
    await page.evaluate((y) => scrollTo(0, y), top);
    const result = await agent.raw('screenshot_panel', { panel: 'side' });
    expect(captionOf(result)).toMatch(/^Redrawn.*has not allowed exact capture/);
    const picture = await decoded(page, imageOf(result).data);
    expect([picture.width, picture.height, picture.count(green), picture.count(blue)]).toEqual([
      300, 200, 15_000, 45_000,
    ]);
  }
  expect(await agent.error('screenshot_panel', { panel: 'gone' })).toContain(
    'does not show the panel "gone"',
  );
  expect(await agent.error('screenshot_panel', { panel: 'body' })).toMatch(/^invalid-input/);
});

test("the app's own renderer gives an image, even when it returns a File", async () => {
  const { agent, page } = await paired(await profile(), {
    options: () => ({
      async screenshot() {
        const canvas = new OffscreenCanvas(40, 30);
        canvas.getContext('2d');
        return new File([await canvas.convertToBlob()], 'board.png', { type: 'image/png' });
      },
    }),
  });
  expect(await decoded(page, imageOf(await agent.raw('screenshot_viewport')).data)).toMatchObject({
    width: 40,
    height: 30,
  });
});

test("another origin's frames and pictures are grey, and the result says so", async () => {
  const { agent, page } = await paired(await profile(), { options, policy: loosePolicy });
  const picture =
    '<svg xmlns="http://www.w3.org/2000/svg" width="100" height="100"><circle r="900" fill="red"/></svg>';
  const other = createServer((_request, response) =>
    response.writeHead(200, { 'content-type': 'image/svg+xml' }).end(picture),
  );
  const src = `http://127.0.0.1:${await listening(other)}/`;
  await setBody(
    page,
    `<img src="${src}"><iframe src="${src}" width="100" height="100" frameborder="0"></iframe>`,
  );
  const result = await agent.raw('screenshot_viewport');
  expect(captionOf(result)).toContain('are grey (2)');
  expect((await decoded(page, imageOf(result).data)).count(grey)).toBe(20_000);
});

test('a policy that forbids the drawing is named', async () => {
  const policy = "default-src 'self'; connect-src http://127.0.0.1:* ws://127.0.0.1:*";
  const { agent } = await paired(await profile(), { options, policy });
  expect(await agent.error('screenshot_viewport')).toContain('img-src needs data:');
});

test.each([
  ['plain', (limits.resultBytes * 3) / 4],
  ['relay', limits.relayImageBytes],
] as const)(
  'a hidden 4K page of photos keeps its full width within the limit of the %s setup',
  async (setup, most) => {
    const { agent, page, context } = await paired(await profile(), { setup, options, policy: loosePolicy });
    await page.setViewport({ width: 1920, height: 1080, deviceScaleFactor: 2 });
    const figure =
      '<figure style="margin:0"><img style="width:100%"><figcaption>Harbour at dawn, 14 March</figcaption></figure>';
    await setBody(
      page,
      `<div style="display:grid;grid-template-columns:repeat(4,1fr);gap:8px;font:14px sans-serif">${figure.repeat(16)}</div>`,
    );
    await page.evaluate(async () => {
      // Grain on every scale, which compresses worse than a photo does.
      const pen = new OffscreenCanvas(960, 540).getContext('2d') as OffscreenCanvasRenderingContext2D;
      let seed = 1;
      const random = () => {
        seed = (seed * 48271) % 2147483647;
        return seed / 2147483647;
      };
      for (let n = 1; n < 40_000; n++) {
        pen.fillStyle = `hsl(${random() * 360} 60% ${random() * 100}%)`;
        pen.fillRect(random() * 1100 - 140, random() * 680 - 140, 600 / n ** 0.5, 600 / n ** 0.5);
      }
      const src = URL.createObjectURL(await pen.canvas.convertToBlob({ type: 'image/jpeg' }));
      await Promise.all([...document.images].map((image) => Object.assign(image, { src }).decode()));
    });
    await (await context.newPage()).bringToFront();
    await inPage(page, () => document.hidden).toBe(true);
    const { data } = imageOf(await agent.raw('screenshot_viewport'));
    expect(Buffer.from(data, 'base64').length).toBeLessThanOrEqual(most);
    expect(await decoded(page, data)).toMatchObject({ width: limits.imagePixels, height: 882 });
  },
);
