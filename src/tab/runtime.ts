// The part of the library that loads once there is a reason: holds the pairing, the dialog and the
// invitation, follows the page's lifecycle, and draws the interface.
import { type Cancel, systemClock as clock } from '../protocol/clock.ts';
import { limits } from '../protocol/limits.ts';
import { Account } from './browser/account.ts';
import { watchPage } from './browser/lifecycle.ts';
import { type LoopbackAccess, loopbackAccess } from './browser/network.ts';
import { joinSiblings, type SiblingMessage, takeLock } from './browser/siblings.ts';
import type { App } from './create.ts';
import type { DialogFlow, Paired } from './dialog-flow.ts';
import { Questions } from './gate/questions.ts';
import { HandOffs } from './hand-off.ts';
import { OpenInvitation } from './invitation.ts';
import { type Ending, Pairing, type Setting } from './pairing.ts';
import { Screen } from './screen.ts';
import { declined, remembered, sessions, type TabRecord, thisTab } from './storage.ts';
import type { Actions, Problem, View } from './view.ts';

/** What the page's address asked for. */
export interface Arrival {
  link: boolean;
  handOff: string | null;
}

const lockTries = 3;

export class Runtime {
  readonly #app: App;
  readonly #setting: Setting;
  readonly #screen: Screen;
  readonly #handOffs = new HandOffs();
  readonly #tell = joinSiblings((message) => this.#hear(message));
  #access: LoopbackAccess = 'prompt';
  #pairing: Pairing | undefined;
  #dialog: DialogFlow | undefined;
  #invitation: OpenInvitation | undefined;
  #claimed: string | null = null;
  #lock: Promise<(() => void) | undefined> | undefined;
  #cancelJoinDeadline: Cancel | undefined;
  /** Invitations wait until it is known whether this tab is paired already. */
  #arrived = false;

  constructor(app: App, arrival: Arrival) {
    const { server } = app.options;
    const changed = () => this.#screen.update();
    this.#app = app;
    this.#setting = {
      app,
      changed,
      account: server === undefined ? undefined : new Account(server),
      questions: new Questions(clock, changed),
      access: () => this.#access,
      blockedTabs: () => this.#handOffs.blockedCount,
      refused: (reason) => this.#joinFailed(reason === 'too-many-tabs' ? reason : 'agent-gone'),
      ended: (pairing, how) => this.#ended(pairing, how),
    };
    this.#screen = new Screen(app, this.#actions(), () => this.#view());
    app.registry.subscribe(changed);
    watchPage({
      changed: () => this.#pairing?.reportPage(),
      stirred: () => this.#pairing?.wake(),
      frozen: () => this.#pairing?.endpoint.connection.rest(),
      left: () => this.#leavePage(),
      returned: () => void this.#resume(lockTries),
      storageChanged: () => this.#invite(),
    });
    void this.#arrive(arrival);
  }

  async openDialog(fromLink = false): Promise<void> {
    const { DialogFlow } = await import('./dialog-flow.ts');
    this.#dialog ??= new DialogFlow(fromLink, {
      ...this.#setting,
      current: () => (this.#pairing?.status === 'dormant' ? undefined : this.#pairing?.record),
      closed: (paired) => {
        this.#dialog = undefined;
        if (paired) this.#adopt(paired);
        this.#screen.update();
      },
    });
    declined.clear();
    this.#invite();
  }

  openTab(url: string): 'opened' | 'blocked' {
    const outcome = this.#handOffs.open(url, this.#pairing);
    this.#screen.update();
    return outcome;
  }

  setPaused(paused: boolean): void {
    this.#pairing?.setPaused(paused);
  }

  disconnect(): void {
    const session = (this.#pairing?.record ?? thisTab.read())?.session;
    if (!session) return;
    this.#setting.account?.endSession(session);
    if (this.#pairing) this.#pairing.end('session');
    else this.#forgetSession(session);
  }

  async #arrive({ link, handOff }: Arrival): Promise<void> {
    if (link) void this.openDialog(true);
    // A page that an opener handed off starts with a copy of the opener's storage, so it need not wait for the lock.
    await this.#resume(handOff ? 1 : lockTries);
    if (!handOff || this.#pairing) return;
    this.#claimed = handOff;
    this.#tell({ t: 'claim', nonce: handOff });
  }

  /** Picks up what this tab has stored: after a load, and after a return from the back/forward cache. */
  async #resume(tries: number): Promise<void> {
    const stored = thisTab.read();
    const name = (stored ?? this.#pairing?.record)?.lock;
    this.#lock = name ? takeLock(name, tries) : undefined;
    const [owned, access] = await Promise.all([this.#lock, loopbackAccess()]);
    this.#access = access;
    this.#arrived = true;
    if (!owned && name) thisTab.erase();
    const record = owned && thisTab.read();
    const kept = this.#pairing;
    if (record && kept?.record.lock === record.lock) {
      // Pages that came in between may have rotated the grant, or paused the tab.
      kept.record = record;
      kept.wake();
    } else if (name) {
      kept?.end('page');
      if (record) this.#begin(record, 'reconnecting').wake();
    }
    this.#invite();
  }

  #leavePage(): void {
    this.#pairing?.endpoint.connection.rest();
    // A page in the back/forward cache would keep its lock, and the next page would take itself for a copy.
    void this.#lock?.then((release) => release?.());
  }

  #begin(record: TabRecord, status: 'joining' | 'reconnecting', finder?: Paired['finder']): Pairing {
    const pairing = new Pairing(this.#setting, record, status, finder);
    this.#pairing = pairing;
    pairing.gate.activity.onChange = () => this.#screen.updateSoon();
    if (status === 'joining') {
      void this.#lock?.then((release) => release?.());
      this.#lock = takeLock(record.lock, 1);
    }
    return pairing;
  }

  #adopt({ record, link, finder, remember }: Paired): void {
    this.#pairing?.end('tab');
    const { endpoint } = this.#begin(record, 'joining', finder);
    endpoint.connection.adopt(link);
    void loopbackAccess().then((access) => {
      this.#access = access;
    });
    if (!remember) return;
    const { agent, account } = record;
    // If the bridge cannot store its half, the chip simply does not say that the agent is remembered.
    endpoint.askGrant('remember').then(
      (grant) => {
        remembered.write(
          { format: 1, agent, account, grant, expires: Date.now() + limits.rememberMs },
          grant.id,
        );
        this.#screen.update();
      },
      () => {},
    );
  }

  #join(record: TabRecord): void {
    this.#begin(record, 'joining').wake();
    this.#cancelJoinDeadline?.();
    this.#cancelJoinDeadline = clock.after(limits.returnMs, () => this.#joinFailed('agent-gone'));
    this.#screen.update();
  }

  #joinFailed(kind: Exclude<Problem['kind'], 'csp'>): void {
    if (this.#pairing?.status !== 'joining') return;
    if (this.#invitation) this.#invitation.problem = { kind };
    this.#pairing.end('tab');
  }

  #ended(pairing: Pairing, how: Ending): void {
    if (how === 'session') this.#forgetSession(pairing.record.session);
    if (this.#pairing === pairing) this.#pairing = undefined;
    if (this.#invitation) this.#invitation.busy = false;
    this.#handOffs.blocked = undefined;
    this.#invite();
  }

  #forgetSession(session: string): void {
    thisTab.erase();
    sessions.erase(session);
    this.#tell({ t: 'ended', session });
  }

  #invite(): void {
    const { account, server } = this.#app.options;
    const shown = this.#invitation;
    const wanted = this.#arrived && (!this.#pairing || this.#pairing.status === 'joining');
    const record = wanted
      ? OpenInvitation.candidate(server === undefined ? account?.() : undefined)
      : undefined;
    if (record?.session !== shown?.record.session) {
      this.#invitation = record && new OpenInvitation(record);
      if (record) this.#tell({ t: 'want-consent', session: record.session });
    }
    this.#screen.update();
  }

  #hear(message: SiblingMessage): void {
    const pairing = this.#pairing;
    const ours = 'session' in message && pairing?.record.session === message.session ? pairing : undefined;
    switch (message.t) {
      case 'ended':
        ours?.end('session');
        this.#invite();
        break;
      case 'want-consent':
        if (ours?.status === 'connected')
          this.#tell({ ...message, t: 'consent', consent: ours.record.consent });
        break;
      case 'consent':
        if (this.#invitation?.record.session === message.session)
          this.#invitation.siblingConsent ??= message.consent;
        this.#screen.update();
        break;
      case 'claim':
        void this.#handOffs
          .redeem(message.nonce)
          .then((record) => record && this.#tell({ ...message, t: 'hand-off', record }));
        break;
      case 'hand-off':
        if (message.nonce !== this.#claimed || pairing) return;
        this.#claimed = null;
        this.#join(message.record);
        break;
    }
  }

  #rememberedGrants() {
    const { agent, account } = this.#pairing?.record ?? {};
    return agent === undefined
      ? []
      : remembered.all().filter((record) => record.agent === agent && record.account === account);
  }

  #view(): View {
    const pairing = this.#pairing;
    const shown =
      pairing?.status === 'connected' || pairing?.status === 'reconnecting' ? pairing.status : undefined;
    if (shown) this.#invitation = undefined;
    const handedOff = pairing?.status === 'joining' && !this.#invitation?.busy;
    return {
      state:
        pairing && shown
          ? {
              status: shown,
              agent: pairing.record.agent,
              path: pairing.path,
              paused: pairing.record.paused,
              consent: pairing.record.consent,
            }
          : { status: 'unpaired' },
      hasTools: this.#app.registry.tools.size > 0,
      waiting: pairing?.waiting ?? [],
      remembered: this.#rememberedGrants().length > 0,
      dialog: this.#dialog?.view,
      invitation: handedOff ? undefined : this.#invitation?.view,
      question: this.#setting.questions.first,
      blockedTab: this.#handOffs.blocked !== undefined,
      activity: pairing?.gate.activity.recent ?? [],
    };
  }

  #actions(): Actions {
    return {
      openDialog: () => void this.openDialog(),
      proceed: () => void this.#dialog?.proceed(),
      dismiss: () => this.#dialog?.close(),
      deny: (session) => this.#dialog?.deny(session),
      allow: (choice) => void this.#dialog?.allow(choice),
      forget: (session) => {
        if (session) this.#dialog?.forget(session);
        for (const { grant } of session ? [] : this.#rememberedGrants()) {
          remembered.erase(grant.id);
          this.#pairing?.endpoint.tell({ t: 'forget', grant: grant.id });
        }
        this.#screen.update();
      },
      answerInvitation: (connect) => {
        if (connect && this.#invitation && !this.#pairing) this.#join(this.#invitation.accept());
        if (connect) return;
        this.#invitation?.decline();
        if (this.#pairing?.status === 'joining') this.#pairing.end('tab');
        this.#invite();
      },
      answerQuestion: (id, allow) => this.#setting.questions.answer(id, allow),
      answerBlockedTab: (open) => {
        const { blocked } = this.#handOffs;
        this.#handOffs.blocked = undefined;
        if (open && blocked) this.openTab(blocked);
        this.#screen.update();
      },
      pause: () => this.setPaused(true),
      resume: () => this.setPaused(false),
      disconnect: () => this.disconnect(),
    };
  }
}
