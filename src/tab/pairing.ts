// This tab's pairing with one agent: what it keeps in storage, what it allows, and how it ends.
import { randomId } from '../protocol/bytes.ts';
import { type Cancel, systemClock as clock } from '../protocol/clock.ts';
import { Failure } from '../protocol/failure.ts';
import type { Terms } from '../protocol/handshake.ts';
import { defaultPorts, limits } from '../protocol/limits.ts';
import type { Page, Path, Refusal } from '../protocol/messages.ts';
import { execute } from './bridge-calls.ts';
import type { Account } from './browser/account.ts';
import { browserNetwork, type LoopbackAccess } from './browser/network.ts';
import { browserPlatform } from './browser/platform.ts';
import type { App } from './create.ts';
import { Gate, type Standing } from './gate/gate.ts';
import type { Questions } from './gate/questions.ts';
import { judge, refusal } from './identity.ts';
import { Endpoint } from './link/endpoint.ts';
import type { BridgeLink } from './link/enter.ts';
import { Finder, pathOf, type Source } from './link/finder.ts';
import { grantExpiry, remembered, sessions, type TabRecord, thisTab } from './storage.ts';

export interface Setting {
  app: App;
  account: Account | undefined;
  questions: Questions;
  access(): LoopbackAccess;
  blockedTabs(): number;
  changed(): void;
  activityChanged(): void;
  refused(reason: Refusal): void;
  ended(pairing: Pairing, how: Ending): void;
}

/** `joining` has never been attached. `dormant` has been out of touch so long that the chip is gone. */
type Status = 'joining' | 'connected' | 'reconnecting' | 'dormant' | 'ended';

/** `session` ends it for every tab; `tab` for this one alone; `page` leaves it in storage for another page. */
export type Ending = 'session' | 'tab' | 'page';

const load = randomId();
/** How often a tab that stays connected pushes back the expiry of its stored grants. */
const renewMs = 60 * 60 * 1000;

export class Pairing {
  readonly #setting: Setting;
  readonly #finder: Finder;
  readonly endpoint: Endpoint;
  readonly gate: Gate;
  record: TabRecord;
  status: Status;
  path: Path;
  #reportedPage = '';
  /** The app has said, in this page load, that the pairing's person is signed in. */
  #stood = false;
  #cancelDecline: Cancel | undefined;
  #cancelAccountWatch: Cancel | undefined;
  /** Ends the export of tools to in-browser agents. */
  #exported: AbortController | undefined;
  readonly #unsubscribe: () => void;
  readonly #accountChanged = () => void this.#verdict();

  constructor(setting: Setting, record: TabRecord, status: 'joining' | 'reconnecting', finder?: Finder) {
    const { app, account, questions } = setting;
    this.#setting = setting;
    this.record = record;
    this.status = status;
    this.path = record.port ? 'direct' : 'relay';
    this.gate = new Gate(
      app,
      {
        refresh: () => this.#refresh(),
        standing: () => this.#standing(),
        ask: (asked, signal) => questions.ask(asked, signal),
      },
      clock,
    );
    this.gate.activity.onChange = setting.activityChanged;
    this.#finder = finder ?? new Finder(browserNetwork(account), clock);
    const { session } = record;
    this.endpoint = new Endpoint(this.#finder, browserPlatform, {
      load,
      session,
      tools: app.registry.tools,
      grant: () => this.record.grant,
      terms: () => this.#terms(),
      sources: () => this.#sources(),
      page: () => this.#page(),
      owner: () => this.#identity()?.owner,
      execute: (call) => execute(call, { ...setting, session, gate: this.gate, endpoint: this.endpoint }),
      attached: (link) => this.#attached(link),
      lost: () => this.#lost(),
      pinged: () => this.#pinged(),
      ended: () => this.end('session'),
      refused: setting.refused,
      offersChanged: setting.changed,
    });
    this.#unsubscribe = app.registry.subscribe((name) => this.endpoint.toolChanged(name));
    account?.listeners.add(this.#accountChanged);
    this.#decline();
  }

  /** Names of other agents that wait for a tab. */
  get waiting(): string[] {
    return this.#finder.found.flatMap(({ offer }) =>
      offer.waiting && offer.session !== this.record.session ? offer.agent : [],
    );
  }

  /** Looks for the bridge now, unless the pairing was ended while this page could not hear of it. */
  wake(): void {
    if (this.#withdrawn()) this.end('tab');
    else if (this.status !== 'ended') this.endpoint.connection.seek();
  }

  setPaused(paused: boolean): void {
    this.#keep({ paused, pausedOn: paused ? this.#whereabouts() : undefined });
    if (paused) this.gate.halt(new Failure('paused'));
    this.reportPage();
    this.#setting.changed();
  }

  reportPage(): void {
    const before = this.#reportedPage;
    const page = this.#page();
    if (this.#reportedPage !== before) this.endpoint.tell({ t: 'page', page });
  }

  end(how: Ending, why = new Failure('not-attached', 'The person disconnected this tab.')): void {
    if (this.status === 'ended') return;
    this.status = 'ended';
    this.#cancelDecline?.();
    this.#cancelAccountWatch?.();
    this.#unsubscribe();
    this.#setting.account?.listeners.delete(this.#accountChanged);
    if (how !== 'page') thisTab.erase();
    if (how === 'session') sessions.erase(this.record.session);
    const close = () =>
      void this.endpoint.close(({ session: 'end', tab: 'leave', page: undefined } as const)[how]);
    // Calls that had not run get to say so before the goodbye.
    if (this.gate.busy) clock.after(0, close);
    else close();
    this.gate.halt(why);
    this.#exported?.abort();
    this.#setting.ended(this, how);
  }

  #whereabouts() {
    return this.record.pausedOn ?? { url: location.href, title: document.title };
  }

  #page(): Page {
    const page = { ...this.#whereabouts(), visible: !document.hidden, paused: this.record.paused };
    this.#reportedPage = JSON.stringify(page);
    return page;
  }

  #withdrawn(): boolean {
    const { shared, session, expires } = this.record;
    return expires <= Date.now() || (shared && !sessions.read(session));
  }

  /** Ends the pairing if it no longer belongs to whoever is signed in. */
  #verdict() {
    const verdict = judge(this.record, this.#setting.app.options, this.#setting.account, this.#stood);
    this.#stood ||= verdict.is === 'stands';
    if (verdict.is === 'other-person') {
      sessions.clear();
      remembered.clear();
    }
    if (verdict.is !== 'stands' && verdict.is !== 'unknown') this.end('session', refusal(verdict.is));
    return verdict;
  }

  #identity() {
    const verdict = this.#verdict();
    return verdict.is === 'stands' ? verdict : undefined;
  }

  #standing(): Standing {
    if (this.status === 'ended') throw new Failure('not-attached', 'The tab is no longer paired.');
    const verdict = this.#verdict();
    if (verdict.is !== 'stands') throw refusal(verdict.is);
    const { session, agent, consent, paused } = this.record;
    return { session, agent, consent, paused, scopes: verdict.scopes };
  }

  #refresh(): Promise<void> | undefined {
    const { account } = this.#setting;
    if (!account) return;
    // A revoked key must also stop a call that is already running, whatever the bridge does.
    this.#cancelAccountWatch ??= clock.after(limits.accountMs / 2, () => {
      this.#cancelAccountWatch = undefined;
      if (!this.gate.busy) return;
      account.refresh().catch(() => {});
      this.#refresh()?.catch(() => {});
    });
    if (account.stale) return account.refresh().then(() => {});
  }

  async #terms(): Promise<Terms> {
    const { account } = this.#setting;
    // The last answer may be older than the session.
    if (account && !account.session(this.record.session)) await account.refresh();
    if (this.#withdrawn()) this.end('tab');
    const { session, agent } = this.record;
    return { origin: location.origin, session, agent, pass: this.#identity()?.pass };
  }

  #sources(): { first: Source[]; later: Source[] } {
    const { port } = this.record;
    const { app, account } = this.#setting;
    const access = this.#setting.access();
    // A tab that has only known the relay raises no permission prompt of its own accord.
    const mayProbe = access !== 'denied' && (access !== 'prompt' || port !== undefined);
    const ports = mayProbe || !account ? (app.options.ports ?? defaultPorts) : [];
    const first = port && ports.length > 0 ? [port] : ports;
    const later: Source[] = ports.filter((each) => !first.includes(each));
    return { first, later: account ? [...later, 'relay'] : later };
  }

  #attached({ source, welcome }: BridgeLink): void {
    if (this.status === 'ended') return;
    this.#cancelDecline?.();
    this.status = 'connected';
    this.path = pathOf(source);
    const port = source === 'relay' ? this.record.port : source;
    const { session, agent, account, consent } = this.record;
    // Only the dialog, whose record is not shared yet, widens what later tabs are offered.
    const readOnly = consent.readOnly || (this.record.shared && sessions.read(session)?.readOnly === true);
    const expires = grantExpiry();
    const shared = sessions.write(
      { format: 1, session, agent, account, port, readOnly, expires, grant: welcome.join, quiet: false },
      session,
    );
    this.#keep({ grant: welcome.resume, port, shared, expires });
    if (consent.inBrowserAgents) this.#exportTools();
    this.#setting.changed();
  }

  #exportTools(): void {
    if (this.#exported?.signal.aborted === false) return;
    this.#exported = new AbortController();
    const { signal } = this.#exported;
    const { registry } = this.#setting.app;
    void import('./webmcp/export.ts').then(({ exportTools }) => exportTools(registry, this.gate, signal));
  }

  #lost(): void {
    if (this.status === 'ended') return;
    this.status = 'reconnecting';
    this.#decline();
    // The relay drops a bridge whose session is over before the bridge can say so.
    if (this.path === 'relay') this.#setting.account?.refresh().catch(() => {});
    this.#setting.changed();
  }

  /** Without its bridge, a pairing first drops out of sight and in the end is forgotten. */
  #decline(): void {
    this.#cancelDecline = clock.after(limits.awayMs, () => {
      this.#cancelDecline = clock.after(this.record.expires - Date.now(), () => this.end('tab'));
      this.status = 'dormant';
      // With no chip there is no Pause, so in-browser agents lose the tools too.
      this.#exported?.abort();
      this.#share({ quiet: true });
      this.#setting.changed();
    });
  }

  #pinged(): void {
    this.reportPage();
    const expires = grantExpiry();
    if (expires - this.record.expires < renewMs) return;
    this.#keep({ expires });
    this.#share({ expires, quiet: false });
  }

  #keep(changes: Partial<TabRecord>): void {
    this.record = { ...this.record, ...changes };
    // A stale record could bring back a tab that the person has since paused.
    if (this.status !== 'joining' && !thisTab.write(this.record)) thisTab.erase();
  }

  #share(changes: { quiet: boolean; expires?: number }): void {
    const shared = sessions.read(this.record.session);
    if (shared) sessions.write({ ...shared, ...changes }, shared.session);
  }
}
