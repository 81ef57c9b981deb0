// The processes, browser profiles and folders of one group of measurements, and their end.
import { fork, spawn } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import puppeteer from 'puppeteer-core';
import { chromiumOptions } from '../scripts/chromium.js';
import { Client } from './client.js';

export const here = (path) => fileURLToPath(new URL(path, import.meta.url));

/** Outside the range from which the system hands out ports, so that it is still free when a bridge binds it. */
export async function freePort() {
  const port = randomInt(11_000, 32_000);
  const probe = createServer().listen(port, '127.0.0.1');
  return once(probe, 'listening').then(() => once(probe.close(), 'close').then(() => port), freePort);
}

/** Starts an attempt every 5 ms, so that one which hangs holds up no other, and resolves with the first success. */
export async function firstSuccess(attempt, patienceMs = 30_000) {
  const deadline = performance.now() + patienceMs;
  let success;
  let failure;
  let wake;
  while (!success) {
    if (performance.now() > deadline) throw new Error(`No success in ${patienceMs} ms.`, { cause: failure });
    attempt().then(
      (value) => {
        success ??= { value };
        wake();
      },
      (error) => {
        failure = error;
      },
    );
    await new Promise((resolve) => {
      wake = resolve;
      setTimeout(5).then(resolve);
    });
  }
  return success.value;
}

export class Stage {
  #endings = [];
  #browser;

  /** `withPeer` says whether the peer may be started. */
  constructor(withPeer) {
    this.withPeer = withPeer;
  }

  folder() {
    const path = mkdtempSync(join(tmpdir(), 'tabwire-bench-'));
    this.#endings.push(() => rmSync(path, { recursive: true, force: true }));
    return path;
  }

  client(args, options) {
    const client = new Client(args, options);
    this.#endings.push(() => client.kill());
    return client;
  }

  /** Takes the options of site.js. */
  async site(options = {}) {
    const ports = [await freePort()];
    const child = fork(here('site.js'), [JSON.stringify({ ports, ...options })]);
    this.#endings.push(() => child.kill());
    const [site] = await Promise.race([once(child, 'message'), once(child, 'exit')]);
    if (!site?.url) throw new Error("The benchmark's site did not start.");
    return { ...site, home: this.folder() };
  }

  async redis() {
    const port = await freePort();
    const args = ['--bind', '127.0.0.1', '--port', String(port), '--save', ''];
    const child = spawn('redis-server', args, { cwd: this.folder() });
    this.#endings.push(() => child.kill());
    await new Promise((resolve, reject) => {
      child.on('error', () => reject(new Error('Two relay nodes need redis-server on the PATH.')));
      child.stdout.on('data', (text) => String(text).includes('Ready to accept') && resolve());
    });
    return `redis://127.0.0.1:${port}`;
  }

  /** A new browser profile. It has a window of its own, so its front tab is visible. */
  async profile() {
    if (!this.#browser) {
      const browser = await puppeteer.launch({ ...chromiumOptions(), defaultViewport: null });
      this.#browser = browser;
      this.#endings.push(() => browser.close());
    }
    return this.#browser.createBrowserContext();
  }

  async page(url, profile) {
    const page = await (profile ?? (await this.profile())).newPage();
    await page.goto(url);
    return page;
  }

  async close() {
    for (const end of this.#endings.splice(0).reverse()) await end();
  }
}
