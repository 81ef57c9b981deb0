// Finds the Chromium that tests and benchmarks drive, and installs one where there is none.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const cacheDir = fileURLToPath(new URL('../.cache/browsers', import.meta.url));
const downloadRecord = join(cacheDir, 'path.txt');

/** The full path of the first of these programs that is on PATH. */
export function onPath(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

export function findChromium() {
  return (
    process.env.CHROMIUM_PATH ??
    onPath('chromium', 'chromium-browser', 'google-chrome', 'chrome.exe') ??
    (existsSync(downloadRecord) ? readFileSync(downloadRecord, 'utf8') : undefined)
  );
}

export async function ensureChromium() {
  if (findChromium()) return;
  console.log('No Chromium on PATH or in CHROMIUM_PATH. Installing one.');
  if (onPath('apt-get') && process.getuid?.() === 0) {
    const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
    execSync('apt-get update -qq && apt-get install -y -qq chromium', { stdio: 'inherit', env });
    return;
  }
  const { detectBrowserPlatform, install, resolveBuildId } = await import('@puppeteer/browsers');
  const buildId = await resolveBuildId('chrome', detectBrowserPlatform(), 'stable');
  writeFileSync(downloadRecord, (await install({ browser: 'chrome', buildId, cacheDir })).executablePath);
}

/** For puppeteer. Its defaults keep background tabs at full speed, which would hide what people's tabs do. */
export const chromiumOptions = (args = []) => ({
  executablePath: findChromium(),
  // Network inspection copies every WebSocket frame.
  networkEnabled: false,
  ignoreDefaultArgs: [
    '--disable-background-timer-throttling',
    '--disable-backgrounding-occluded-windows',
    '--disable-renderer-backgrounding',
    '--disable-popup-blocking',
  ].filter((flag) => !args.includes(flag)),
  args: [
    '--disable-gpu',
    '--disable-quic',
    '--disable-component-update',
    // Each new window would load these two pages of the browser's own, at half a second of CPU time.
    '--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup',
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ...args,
  ],
});
