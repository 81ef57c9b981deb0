// The tabs of a session, as they come, go and come back.
import type { Cancel, Clock } from '../../protocol/clock.ts';
import { limits } from '../../protocol/limits.ts';
import type { Page, Path, ToolDescriptor } from '../../protocol/messages.ts';
import type { TabLink } from './tab-link.ts';

type Presence =
  /** While `settling`, a page that has just loaded may still be registering its tools. */
  | { is: 'attached'; link: TabLink; settling: boolean }
  /** Reloading, frozen or cut off a moment ago. It is still listed. */
  | { is: 'away' }
  /** Not listed. Its grant still works, because a frozen tab and a closed one look alike from here. */
  | { is: 'dropped' };

const formerIdsKept = 16;

/** One browser tab, through all of its page loads. */
export class Tab {
  /** Changes with each page load. Empty until the first. */
  id = '';
  formerIds: string[] = [];
  load = '';
  page: Page = { url: '', title: '', visible: false, paused: false };
  owner: string | undefined;
  path: Path = 'direct';
  tools: ReadonlyMap<string, ToolDescriptor> = new Map();
  /** The tools of the previous page while this one settles, so that a reload changes no list. */
  previous: { url: string; tools: ReadonlyMap<string, ToolDescriptor> } | undefined;
  presence: Presence = { is: 'dropped' };
  /** A tool has said that it may navigate. */
  leaving = false;
  cancelTimer: Cancel | undefined;

  get link(): TabLink | undefined {
    return this.presence.is === 'attached' ? this.presence.link : undefined;
  }

  /** Whether its tools may be about to change. */
  get inTransit(): boolean {
    const { presence } = this;
    return this.leaving || presence.is === 'away' || (presence.is === 'attached' && presence.settling);
  }

  /** Whether it is settling on another page than it had before. */
  get justMoved(): boolean {
    return !!this.link && !!this.previous?.url && this.previous.url !== this.page.url;
  }

  /** A page with no tools may be a sign-in callback or a password reset, with a token after its path. */
  get address(): string {
    return this.tools.size > 0 ? this.page.url : this.page.url.replace(/[?#].*/s, '');
  }

  get label(): string {
    return `${this.id} (${JSON.stringify(this.page.title)}, ${this.address})`;
  }

  offers(tool: string): boolean {
    return this.tools.has(tool) || (this.previous?.url === this.page.url && this.previous.tools.has(tool));
  }
}

export interface RosterListener {
  changed(): void;
  removed(tab: Tab): void;
}

export class Roster {
  readonly #clock: Clock;
  readonly #listener: RosterListener;
  readonly all = new Set<Tab>();
  /** Why a tab that knocked could not come in, if that is something the person can mend. */
  hint: string | undefined;
  #lastId = 0;
  /** For each tab that has been opened and has not joined, what ends the wait for it. */
  readonly #expected = new Set<() => void>();

  constructor(clock: Clock, listener: RosterListener) {
    this.#clock = clock;
    this.#listener = listener;
  }

  get listed(): Tab[] {
    return [...this.all].filter((tab) => tab.presence.is !== 'dropped');
  }

  get attached(): number {
    return this.listed.filter((tab) => tab.link).length;
  }

  get several(): boolean {
    let listed = 0;
    for (const tab of this.all) if (tab.presence.is !== 'dropped' && ++listed > 1) return true;
    return false;
  }

  get expecting(): boolean {
    return this.#expected.size > 0;
  }

  expectTab(): void {
    if (this.#expected.size >= limits.tabs) return;
    const done = () => {
      cancel();
      this.#expected.delete(done);
      this.#listener.changed();
    };
    const cancel = this.#clock.after(limits.returnMs, done);
    this.#expected.add(done);
  }

  hasRoom(): boolean {
    return this.listed.length < limits.tabs;
  }

  /** A tab that has proved itself and not yet attached. The longest-known dropped tab makes way for it. */
  add(): Tab {
    const stale = this.all.size >= limits.tabs && [...this.all].find((tab) => tab.presence.is === 'dropped');
    if (stale) this.remove(stale);
    const tab = new Tab();
    this.all.add(tab);
    return tab;
  }

  /** The newest proven link replaces any older one. */
  attach(tab: Tab, link: TabLink, arrival: { load: string; page: Page; owner?: string | undefined }): void {
    const older = tab.link;
    const [endWait] = tab.id ? [] : this.#expected;
    if (arrival.load !== tab.load) {
      if (tab.id) tab.formerIds = [tab.id, ...tab.formerIds].slice(0, formerIdsKept);
      tab.id = `t${++this.#lastId}`;
      const tools = new Map([...(tab.previous?.tools ?? []), ...tab.tools]);
      tab.previous = { url: tab.page.url, tools };
    }
    this.hint = undefined;
    tab.load = arrival.load;
    tab.page = arrival.page;
    tab.owner = arrival.owner;
    tab.path = link.path;
    tab.tools = link.tools;
    tab.leaving = false;
    this.#become(tab, { is: 'attached', link, settling: true }, limits.returnMs, () => {
      tab.previous = undefined;
      this.#become(tab, { is: 'attached', link, settling: false });
    });
    older?.close();
    endWait?.();
  }

  detach(tab: Tab, link: TabLink): void {
    if (tab.link !== link) return;
    this.#become(tab, { is: 'away' }, limits.awayMs, () => {
      tab.leaving = false;
      this.#become(tab, { is: 'dropped' });
    });
  }

  remove(tab: Tab): void {
    const { link } = tab;
    this.all.delete(tab);
    this.#listener.removed(tab);
    this.#become(tab, { is: 'dropped' });
    link?.close();
  }

  /** Every tool that a listed tab offers. Where tabs differ on one name, the oldest tab decides. */
  tools(): Map<string, ToolDescriptor> {
    const tools = new Map<string, ToolDescriptor>();
    for (const tab of this.listed) {
      for (const source of [tab.tools, tab.previous?.tools ?? []]) {
        for (const [name, tool] of source) if (!tools.has(name)) tools.set(name, tool);
      }
    }
    return tools;
  }

  #become(tab: Tab, presence: Presence, forMs?: number, then?: () => void): void {
    tab.cancelTimer?.();
    tab.cancelTimer = forMs && then ? this.#clock.after(forMs, then) : undefined;
    tab.presence = presence;
    this.#listener.changed();
  }
}
