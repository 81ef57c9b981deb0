// The part of the library that loads once there is a reason: holds the pairing, the dialog and the
// invitation, follows the page's lifecycle, and draws the interface.
import { type Cancel, systemClock as clock } from '../protocol/clock.ts';
import { limits } from '../protocol/limits.ts';
import { Account } from './browser/account.ts';
import { watchPage } from './browser/lifecycle.ts';
import { type LoopbackAccess, loopbackAccess } from './browser/network.ts';
import { joinSiblings, type SiblingMessage } from './browser/siblings.ts';
import type { App } from './create.ts';
import type { DialogFlow, Paired } from './dialog-flow.ts';
import { Questions } from './gate/questions.ts';
import { HandOffs } from './hand-off.ts';
import { OpenInvitation } from './invitation.ts';
import type { Ending, Pairing, Setting } from './pairing.ts';
import { forget, remember, rememberedGrants, rememberOptions } from './remembering.ts';
import { Screen } from './screen.ts';
import { Seat } from './seat.ts';
import { declined, sessions, type TabRecord, thisTab } from './storage.ts';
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
  readonly #seat: Seat;
  readonly #handOffs = new HandOffs();
  readonly #tell = joinSiblings((message) => this.#hear(message));
  #access: LoopbackAccess = 'prompt';
  #dialog: DialogFlow | undefined;
  #invitation: OpenInvitation | undefined;
  #claimed: string | null = null;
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
      activityChanged: () => this.#screen.updateSoon(),
      account: server === undefined ? undefined : new Account(server),
      questions: new Questions(clock, changed),
      access: () => this.#access,
      blockedTabs: () => this.#handOffs.blockedCount,
      refused: (reason) => this.#joinFailed(reason === 'too-many-tabs' ? reason : 'agent-gone'),
      ended: (pairing, how) => this.#ended(pairing, how),
    };
    this.#seat = new Seat(this.#setting);
    this.#screen = new Screen(app, this.#actions(), () => this.#view());
    app.registry.subscribe(changed);
    watchPage({
      changed: () => this.#pairing?.reportPage(),
      stirred: () => this.#pairing?.wake(),
      frozen: () => this.#pairing?.endpoint.connection.rest(),
      left: () => this.#seat.leave(),
      returned: () => void this.#resume(lockTries),
      storageChanged: () => this.#invite(),
    });
    void this.#arrive(arrival);
  }

  get #pairing(): Pairing | undefined {
    return this.#seat.pairing;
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
    const own = this.#pairing?.record ?? thisTab.read();
    // An app calls this as the person signs out, which may be in a tab that was never paired.
    for (const { session } of own ? [own] : sessions.all()) {
      this.#setting.account?.endSession(session);
      if (this.#pairing) this.#pairing.end('session');
      else this.#forgetSession(session);
    }
    this.#invite();
  }

  async #arrive({ link, handOff }: Arrival): Promise<void> {
    if (link) void this.openDialog(true);
    // A page that an opener handed off starts with a copy of the opener's storage, so it need not wait for the lock.
    await this.#resume(handOff ? 1 : lockTries);
    if (!handOff || this.#pairing) return;
    this.#claimed = handOff;
    this.#tell({ t: 'claim', nonce: handOff });
  }

  async #resume(tries: number): Promise<void> {
    await this.#seat.resume(tries, this.#readAccess());
    this.#arrived = true;
    this.#invite();
  }

  async #readAccess(): Promise<void> {
    this.#access = await loopbackAccess();
  }

  #adopt({ record, lock, link, finder, remembering }: Paired): void {
    const pairing = this.#seat.take(record, lock, finder);
    pairing.endpoint.connection.adopt(link);
    void this.#readAccess();
    rememberOptions(pairing);
    if (remembering) void remember(pairing).then(this.#setting.changed);
  }

  #join(record: TabRecord): void {
    this.#seat.join(record);
    this.#cancelJoinDeadline?.();
    this.#cancelJoinDeadline = clock.after(limits.returnMs, () => this.#joinFailed('agent-gone'));
    this.#screen.update();
  }

  #joinFailed(kind: Exclude<Problem['kind'], 'csp'>): void {
    if (this.#pairing?.status !== 'joining') return;
    this.#invitation?.failed({ kind });
    this.#pairing.end('tab');
  }

  #ended(pairing: Pairing, how: Ending): void {
    if (how === 'session') this.#forgetSession(pairing.record.session);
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
      ? OpenInvitation.candidate(server === undefined ? account?.() : undefined, shown)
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
      remembered: pairing !== undefined && rememberedGrants(pairing).length > 0,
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
        else if (this.#pairing) forget(this.#pairing);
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
