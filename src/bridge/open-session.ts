// Starts a session in the real world: on the app's server if it has one, and on each path that works.
import { randomId } from '../protocol/bytes.ts';
import type { Cancel, Clock } from '../protocol/clock.ts';
import { Failure, messageOf } from '../protocol/failure.ts';
import { defaultPorts, limits } from '../protocol/limits.ts';
import type { BridgeOptions } from './bridge.ts';
import { Folders } from './folders.ts';
import { log } from './log.ts';
import type { Loopback } from './loopback/loopback.ts';
import type { SiteManifest } from './manifest.ts';
import { memoryOf } from './memory.ts';
import { nodeSuite } from './platform.ts';
import { Session } from './session/session.ts';
import type { ServerSession } from './uplink.ts';

export interface OpenSession {
  session: Session;
  /** Ends the session if the app's server has, or if it has no tab and the manifest or the key has changed. */
  check(manifest: SiteManifest | undefined): Promise<void>;
  /** Voids any earlier code. */
  newCode(): Promise<string>;
  /** Resolves once the app's server has been told. */
  end(why: string): Promise<void>;
}

export interface Surroundings {
  options: BridgeOptions;
  origins: string[];
  loopback: Loopback;
  clock: Clock;
  changed(): void;
}

/** Tabs that come or go together are reported together. */
const countDelayMs = 1000;

/** Keeps the server's record of a session alive, and ends each when the other ends. */
function tether(session: Session, account: ServerSession, clock: Clock) {
  let cancel: Cancel | undefined;
  let released: Promise<void> | undefined;
  let reportedTabs = 0;
  const beat = async () => {
    cancel?.();
    cancel = clock.after(limits.heartbeatMs, beat);
    const counts = { tabs: session.roster.listed.length, calls: session.calls.made };
    reportedTabs = counts.tabs;
    // An outage ends no session. Tabs fail closed by themselves.
    const verdict = await account.heartbeat(counts).catch(() => undefined);
    if (verdict) session.end(verdict);
  };
  cancel = clock.after(limits.heartbeatMs, beat);
  return {
    beat,
    /** The person's settings show the count, so a change does not wait for the next heartbeat. */
    changed() {
      if (session.roster.listed.length === reportedTabs) return;
      cancel?.();
      cancel = clock.after(countDelayMs, beat);
    },
    release() {
      cancel?.();
      released ??= account.end();
      return released;
    },
  };
}

const whereToMeet = (manifest: SiteManifest | undefined) => `${manifest?.server} ${manifest?.ports}`;

export async function openSession(
  agent: string,
  manifest: SiteManifest | undefined,
  { options, origins, loopback, clock, changed }: Surroundings,
): Promise<OpenSession> {
  const { site, paths } = options;
  const account =
    manifest?.server &&
    (await (
      await import('./account.ts')
    ).startServerSession({ site, server: manifest.server, agent, relay: paths !== 'direct' }));
  const memory = memoryOf(site, agent, clock);

  const session: Session = new Session({
    id: account?.id ?? randomId(),
    pass: account?.pass,
    agent,
    origins,
    clock,
    memory,
    suite: nodeSuite,
    folders: new Folders(options.folders),
    changed() {
      if (session.ended) void server?.release();
      else server?.changed();
      changed();
    },
    // The relay turns a bridge away when its session is over, and a heartbeat learns why.
    dialFailed: (path) => path === 'relay' && void server?.beat(),
  });
  const server = account && tether(session, account, clock);
  const end = async (why: string) => {
    session.end(new Failure('not-attached', why));
    await server?.release();
  };

  const ports = options.port ? [options.port] : (manifest?.ports ?? defaultPorts);
  const direct =
    paths === 'relay' ? undefined : session.offerOn('direct', (listener) => loopback.dial(ports, listener));
  const relay = account?.dialRelay && session.offerOn('relay', account.dialRelay);
  const problem = direct ? await direct : new Failure('no-relay');
  if (problem) {
    const relayProblem = relay ? await relay : problem;
    if (relayProblem) {
      await end('No tab could have reached this bridge.');
      throw relayProblem;
    }
    if (direct) log(`Taking the relay. ${messageOf(problem)}`);
  }

  return {
    session,
    end,
    async check(latest) {
      if (session.ended) return;
      const outdated = whereToMeet(latest) !== whereToMeet(manifest) || (await account?.keyChanged());
      if (outdated && session.roster.listed.length === 0) await end('The site or the key has changed.');
      else await server?.beat();
    },
    async newCode() {
      session.door.remembered = await memory.recall().catch(() => []);
      return session.door.newCode();
    },
  };
}
