// One agent's session: lets tabs in, and passes what they say to the roster and the calls.
// It has no sockets and reads no clock of its own, so it runs unchanged in the simulation.
import { Channel } from '../../protocol/channel.ts';
import type { Clock } from '../../protocol/clock.ts';
import { asFailure, Failure } from '../../protocol/failure.ts';
import { admit } from '../../protocol/handshake.ts';
import { limits } from '../../protocol/limits.ts';
import {
  type Grant,
  type Offer,
  type Path,
  protocolVersion,
  type Tagged,
  type ToBridge,
  type ToTab,
} from '../../protocol/messages.ts';
import type { Pipe } from '../../protocol/pipe.ts';
import type { Suite } from '../../protocol/suite.ts';
import type { Folders } from '../folders.ts';
import type { Dial } from '../uplink.ts';
import { Calls } from './calls.ts';
import { Door, newGrant } from './door.ts';
import { Redial } from './redial.ts';
import { Router } from './routing.ts';
import { TabLink, type TabMessage } from './tab-link.ts';
import { Roster, type Tab } from './tabs.ts';

export interface SessionOptions {
  id: string;
  agent: string;
  pass: string | undefined;
  origins: string[];
  clock: Clock;
  suite: Suite;
  folders: Pick<Folders, 'openImport' | 'createExport'>;
  /** Keeps the grants of "Remember this agent" for later bridges. */
  memory: { keep(grant: Grant): Promise<void>; forget(id: string): Promise<void> };
  /** The code, the tabs or their tools have changed, or the session has ended. */
  changed(): void;
  /** A switchboard could not be reached. The session keeps trying. */
  dialFailed(path: Path): void;
}

export class Session {
  readonly #options: SessionOptions;
  readonly door: Door;
  readonly roster: Roster;
  readonly router: Router;
  readonly calls: Calls;
  readonly #lines = new Map<Path, Redial>();
  readonly #links = new Set<TabLink>();
  #knocking = 0;
  /** Why the session is over, once it is. */
  ended: Failure | undefined;

  constructor(options: SessionOptions) {
    const { clock } = options;
    this.#options = options;
    this.roster = new Roster(clock, {
      changed: () => this.#tabsChanged(),
      removed: (tab) => {
        this.door.confirmResume(tab, undefined);
        this.router.forget(tab);
      },
    });
    this.door = new Door(clock, this.roster, () => this.#announce());
    this.router = new Router(this.roster);
    this.calls = new Calls(clock, this.roster, this.router, options.folders);
  }

  /** Whether a tab is between its first knock and attaching. */
  get arriving(): boolean {
    return this.#knocking > 0 || this.#links.size > this.roster.attached;
  }

  /** Offers the session on a switchboard. Resolves with the reason if the first attempt failed. */
  offerOn(path: Path, dial: Dial): Promise<unknown> {
    const redial = new Redial(dial, this.#options.clock, {
      offer: () => this.#offer(),
      opened: (pipe, origin) => void this.#greet(pipe, origin, path),
      failed: () => this.#options.dialFailed(path),
    });
    this.#lines.set(path, redial);
    return redial.connect();
  }

  end(why: Failure): void {
    if (this.ended) return;
    this.ended = why;
    this.calls.abandon(why.detail);
    for (const link of this.#links) link.channel.send({ t: 'end' });
    for (const tab of this.roster.all) this.roster.remove(tab);
    for (const link of this.#links) link.close();
    this.door.shut();
    for (const line of this.#lines.values()) line.stop();
  }

  #offer(): Offer {
    const { id: session, agent, pass } = this.#options;
    const { code, remembered } = this.door;
    const waiting = code.is === 'live' ? code.serial : undefined;
    const remembers = waiting ? remembered.map(({ id }) => id) : [];
    return { version: protocolVersion, session, agent, waiting, keyed: pass !== undefined, remembers };
  }

  #announce(): void {
    for (const line of this.#lines.values()) line.announce();
    this.#options.changed();
  }

  #tabsChanged(): void {
    this.calls.review();
    this.#options.changed();
  }

  async #greet(pipe: Pipe, origin: string, path: Path): Promise<void> {
    const { id: session, agent, pass, origins, clock, suite } = this.#options;
    const cancelDeadline = clock.after(limits.handshakeMs, () => pipe.close());
    this.#knocking++;
    try {
      if (!origins.includes(origin)) throw new Error('This origin is not allowed.');
      const { keys, ticket } = await admit(pipe, suite, this.door, { origin, session, agent, pass });
      if (this.ended || (ticket.tab && !this.roster.all.has(ticket.tab))) throw new Error('Too late.');
      const used = 'grant' in ticket.credential ? ticket.credential.grant : undefined;
      this.#welcome(new Channel(pipe, keys, clock), path, ticket.tab ?? this.roster.add(), used);
    } catch {
      // Anyone on the switchboard can knock, so a failed handshake is no news.
      pipe.close();
    } finally {
      cancelDeadline();
      this.#knocking--;
      this.#options.changed();
    }
  }

  #welcome(channel: Channel<ToTab>, path: Path, tab: Tab, used: Grant | undefined): void {
    const resume = this.door.issueResume(tab, used);
    const link: TabLink = new TabLink(channel, path, this.#options.clock, {
      message: (message) => {
        if (message.t === 'attach' && this.roster.all.has(tab) && tab.link !== link) {
          this.door.confirmResume(tab, resume);
          this.roster.attach(tab, link, message);
        } else if (tab.link === link) {
          this.#hear(tab, link, message);
        }
      },
      busy: () => this.calls.openAt(tab).length > 0,
      closed: () => {
        this.#links.delete(link);
        this.roster.detach(tab, link);
      },
    });
    this.#links.add(link);
    channel.send({ t: 'welcome', resume, join: this.door.join, open: this.calls.openAt(tab) });
    link.start();
  }

  #hear(tab: Tab, link: TabLink, message: TabMessage): void {
    switch (message.t) {
      case 'result':
      case 'failed':
      case 'progress':
        this.calls.answer(link, message);
        break;
      case 'page':
        tab.page = message.page;
        break;
      case 'ready':
        tab.leaving = false;
        this.#tabsChanged();
        break;
      case 'opening':
        this.roster.expectTab();
        break;
      case 'tools':
        this.#tabsChanged();
        break;
      case 'want-file':
      case 'want-grant':
        this.#supply(link, message).catch((error) => {
          const { code, detail } = asFailure(error, 'file-failed');
          link.channel.send({ t: 'declined', ask: message.ask, code, detail });
        });
        break;
      case 'forget':
        this.door.remembered = this.door.remembered.filter(({ id }) => id !== message.grant);
        // The browser has erased its half, so a half left on disk opens nothing.
        this.#options.memory.forget(message.grant).catch(() => {});
        break;
      case 'leave':
        this.roster.remove(tab);
        break;
      case 'end':
        this.end(new Failure('not-attached', 'The session was ended from the browser.'));
        break;
    }
  }

  async #supply(link: TabLink, want: Tagged<ToBridge, 'want-file' | 'want-grant'>): Promise<void> {
    const { ask } = want;
    if (want.t === 'want-grant') {
      const grant = want.kind === 'hand-off' ? this.door.issueHandOff() : newGrant();
      if (want.kind === 'remember') await this.#options.memory.keep(grant);
      link.channel.send({ t: 'grant', ask, grant });
      return;
    }
    const path = this.calls.pathFor(link, want.id, want.field);
    if (path === undefined)
      throw new Failure('invalid-input', `${want.field} must be {"path": …} or {"url": …}.`);
    const { chunks, name, type, size } = await this.#options.folders.openImport(path);
    link.channel.send({ t: 'file', ask, name, type, size, stream: link.channel.pour(chunks) });
  }
}
