import type { Page } from 'puppeteer-core';
import { expect, test } from 'vitest';
import { launchChromium, sharedBrowser } from '../support/browser.ts';
import { inPage, paired, press, shown } from '../support/person.ts';
import { blue, captionOf, decoded, green, grey, imageOf, loosePolicy, red, setBody } from './pictures.ts';

// Capture follows the real window, which an emulated viewport would not fill.
const launch = (flag: string) => () =>
  launchChromium([flag, '--window-size=900,800'], { defaultViewport: null });
const accepting = sharedBrowser(launch('--auto-accept-this-tab-capture'));
const refusing = sharedBrowser(launch('--auto-reject-this-tab-capture'));

const options = () => ({ panels: { side: '#side', other: '#other' } });
const choose = ['Allow exact panel capture'];
const panels = `<style>body { background: red } main { background: white; width: 300px; margin: 40px }</style><main>
  <div id="side" style="height:200px"><div id="fill" style="height:100px;background:lime"></div></div>
  <div id="other" style="height:100px;background:blue"></div></main>
  <div style="position:fixed;left:0;top:60px;width:100%;height:30px;background:red"></div>`;

/** Notes each real request, and each track that it gives. */
const watchSharing = (page: Page) =>
  page.evaluate(() => {
    const ask = navigator.mediaDevices.getDisplayMedia.bind(navigator.mediaDevices);
    const seen: any = Object.assign(window, { asked: 0, tracks: [] });
    navigator.mediaDevices.getDisplayMedia = async (wanted) => {
      seen.asked++;
      const stream = await ask(wanted);
      seen.tracks.push(...stream.getTracks());
      return stream;
    };
  });
const trackStates = (page: Page) =>
  inPage(page, () => (window as any).tracks.map((track: any) => track.readyState));

async function start(profile: typeof accepting, given = { choose }) {
  const { agent, page, context } = await paired(await profile(), { options, policy: loosePolicy, ...given });
  await setBody(page, panels);
  await watchSharing(page);
  async function shoot(panel: string, kind: RegExp) {
    const result = await agent.raw('screenshot_panel', { panel });
    expect(captionOf(result)).toMatch(kind);
    const picture = await decoded(page, imageOf(result).data);
    return {
      ...picture,
      share: (colour: number[]) => picture.count(colour) / picture.width / picture.height,
    };
  }
  return { agent, page, context, shoot };
}

test("gives one panel's present pixels and nothing around or above it, asking once", async () => {
  const { page, shoot } = await start(accepting);
  const [side, other] = await Promise.all([shoot('side', /^Exact/), shoot('other', /^Exact/)]);
  expect([side.width / side.height, other.width / other.height]).toEqual([1.5, 3]);
  expect([side.count(red), side.count(blue), other.count(red), other.count(green)]).toEqual([0, 0, 0, 0]);
  expect(side.share(green)).toBeCloseTo(0.5, 1);
  expect(side.share([255, 255, 255])).toBeCloseTo(0.5, 1);

  await page.evaluate("other.style.background = 'lime'");
  expect((await shoot('other', /^Exact/)).share(green)).toBeGreaterThan(0.95);
  expect((await shoot('other', /^Exact/)).share(green)).toBeGreaterThan(0.95);
  expect(await page.evaluate('[asked, document.getAnimations().length]')).toEqual([1, 0]);
});

test('masks private parts, what spills out of them, and the settings panel', async () => {
  const { page, shoot } = await start(accepting);
  await shoot('side', /^Exact/);
  await page.evaluate(() => {
    document.querySelector('#fill')?.setHTMLUnsafe(
      `<input type="password" value="hunter22" style="color:red;font-size:20px">
      <div data-tabwire-private style="width:20px;height:20px;color:red;white-space:nowrap">██████████</div>
      <p style="margin:0"><span data-tabwire-private style="display:contents;color:red">███</span></p>
      <iframe sandbox srcdoc="<body bgcolor=red>" height="20"></iframe><div id="settings" style="height:90px;overflow:hidden;--tabwire-background:red"></div>`,
    );
    (window as any).agent.openSettings({ within: document.querySelector('#settings') });
  });
  await shown(page, 'settings').toContain('Connect an agent');
  const picture = await shoot('side', /^Exact/);
  expect(picture.count(red)).toBe(0);
  expect(picture.share(grey)).toBeGreaterThan(0.3);

  await page.evaluate("fill.children[1].style.setProperty('opacity', '1', 'important')");
  expect((await shoot('side', /^Redrawn.*could not be hidden/)).count(red)).toBe(0);
});

test('sharing stops on Pause and on Disconnect', async () => {
  const { page, shoot } = await start(accepting);
  await shoot('side', /^Exact/);
  await press(page, 'Pause');
  await trackStates(page).toEqual(['ended']);
  await press(page, 'Resume');
  await shoot('side', /^Exact/);
  await trackStates(page).toEqual(['ended', 'live']);
  await page.evaluate('agent.disconnect()');
  await trackStates(page).toEqual(['ended', 'ended']);
});

test('without the option, the browser is never asked', async () => {
  const { page, shoot } = await start(accepting, { choose: [] });
  await shoot('side', /^Redrawn.*not allowed/);
  expect(await page.evaluate('asked')).toBe(0);
});

test('a hidden tab, or a panel that is cut off, is redrawn without asking', async () => {
  const { page, context, shoot } = await start(accepting);
  await page.evaluate("other.style.height = '5000px'");
  await shoot('other', /^Redrawn.*outside the window.*this is a part/);
  await (await context.newPage()).bringToFront();
  await inPage(page, () => document.hidden).toBe(true);
  await shoot('side', /^Redrawn.*hidden/);
  expect(await page.evaluate('asked')).toBe(0);
});

test("a no to the browser's question stands, and the panel is redrawn", async () => {
  const { page, shoot } = await start(refusing);
  await shoot('side', /^Redrawn.*refused/);
  expect((await shoot('side', /^Redrawn.*refused/)).share(green)).toBe(0.5);
  expect(await page.evaluate('asked')).toBe(1);
});
