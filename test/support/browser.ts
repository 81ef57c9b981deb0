// Real browsers, set up so that hiding, freezing and the back/forward cache behave as they do for people.
import puppeteer, { type Browser, type LaunchOptions } from 'puppeteer-core';
import { afterAll, onTestFinished } from 'vitest';
import { chromiumOptions, onPath } from '../../scripts/chromium.js';

export const launchChromium = (args: string[] = [], options: LaunchOptions = {}) =>
  puppeteer.launch({ ...chromiumOptions(args), ...options });

export const firefoxPath = process.env.FIREFOX_PATH ?? onPath('firefox', 'firefox-esr');

export const launchFirefox = (extraPrefsFirefox = {}) =>
  puppeteer.launch({ browser: 'firefox', executablePath: firefoxPath, extraPrefsFirefox });

/** One browser for a test file, started on first use. Returns what gives a test a fresh profile in it. */
export function sharedBrowser(launch: () => Promise<Browser> = launchChromium) {
  let browser: Promise<Browser> | undefined;
  afterAll(async () => (await browser)?.close());
  return async () => {
    browser ??= launch();
    const context = await (await browser).createBrowserContext();
    onTestFinished(() => context.close());
    return context;
  };
}
