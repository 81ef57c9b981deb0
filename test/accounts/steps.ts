// What several of the tests of accounts do.
import type { Page } from 'puppeteer-core';
import { expect, onTestFinished, vi } from 'vitest';
import { startServerSession } from '../../src/bridge/account.ts';
import { Folders } from '../../src/bridge/folders.ts';
import { Loopback } from '../../src/bridge/loopback/loopback.ts';
import { nodeSuite } from '../../src/bridge/platform.ts';
import { Session } from '../../src/bridge/session/session.ts';
import { systemClock } from '../../src/protocol/clock.ts';
import { Failure } from '../../src/protocol/failure.ts';
import { limits } from '../../src/protocol/limits.ts';
import { scratchHome, setEnv } from '../support/scratch.ts';
import type { Site } from '../support/site.ts';

/** Each path, with the setup that takes it. */
export const paths = [
  ['direct', 'accounts'],
  ['relay', 'relay'],
] as const;

/** Moves the page's calendar on, as far as what its server said may be trusted. */
export const tenSecondsPass = (page: Page) =>
  page.evaluate((ms) => {
    const { now } = Date;
    Date.now = () => now() + ms;
  }, limits.accountMs);

export async function settingsOf(site: Site, user = 'ada') {
  const response = await fetch(`${site.url}/tabwire/account/settings`, {
    headers: { cookie: `user=${user}` },
  });
  expect(response.status).toBe(200);
  return response.json();
}

/**
 * A bridge that has a key and does not cooperate: it sends no heartbeat, and never ends its session, whoever
 * tells it to. `instead` changes what it brings to a handshake.
 */
export async function stubbornBridge(site: Site, key: string, instead = {}) {
  scratchHome();
  setEnv({ TABWIRE_KEY: key });
  const agent = 'Stubborn';
  const server = new URL('/tabwire/', site.url);
  const { id, pass, dialRelay } = await startServerSession({
    site: new URL(site.url),
    server,
    agent,
    relay: true,
  });
  const session = new Session({
    id,
    pass,
    agent,
    origins: [site.url],
    clock: systemClock,
    suite: nodeSuite,
    folders: new Folders([]),
    memory: { keep: async () => {}, forget: async () => {} },
    changed() {},
    dialFailed() {},
    ...instead,
  });
  const end = vi.spyOn(session, 'end').mockReturnValue();
  onTestFinished(() => {
    end.mockRestore();
    session.end(new Failure('not-attached'));
  });
  const loopback = new Loopback([site.url], systemClock);
  const failure = await (site.setup === 'relay'
    ? session.offerOn('relay', dialRelay)
    : session.offerOn('direct', (listener) => loopback.dial(site.ports, listener)));
  expect(failure).toBeUndefined();
  return {
    session,
    code: session.door.newCode(),
    add: (text: string) =>
      session.calls.start({ tool: 'add', args: { text }, tab: undefined, confirm: false, budget: 10_000 })
        .result,
  };
}
