// The steps of the pairing dialog. A tab touches the network for agents only from `looking` on.
import { randomId } from '../protocol/bytes.ts';
import { type Cancel, systemClock as clock } from '../protocol/clock.ts';
import { readCode } from '../protocol/code.ts';
import { type Credential, Refused, say } from '../protocol/handshake.ts';
import { defaultPorts } from '../protocol/limits.ts';
import {
  browserNetwork,
  connectSrc,
  type LoopbackAccess,
  loopbackAccess,
  loopbackLikelyBlocked,
} from './browser/network.ts';
import { browserPlatform } from './browser/platform.ts';
import { type HeldLock, takeLock } from './browser/siblings.ts';
import { accountId } from './identity.ts';
import { type BridgeLink, enter } from './link/enter.ts';
import { Finder } from './link/finder.ts';
import type { Setting } from './pairing.ts';
import { grantExpiry, remembered, type TabRecord } from './storage.ts';
import { accountProblem, type Candidate, survey } from './survey.ts';
import type { Actions, Dialog, Problem } from './view.ts';

export interface Paired {
  record: TabRecord;
  lock: HeldLock;
  link: BridgeLink;
  /** It holds the link's line, so the pairing takes it over. */
  finder: Finder;
  remembering: boolean;
}

export interface DialogSetting extends Pick<Setting, 'app' | 'account' | 'changed'> {
  /** The pairing that this tab has now. */
  current(): TabRecord | undefined;
  closed(paired?: Paired): void;
}

/** How often an open dialog asks again about the account and the browser's permission. */
const recheckMs = 1500;

const refusalProblems = {
  'wrong-code': 'wrong-code',
  'code-expired': 'code-expired',
  'too-many-tabs': 'too-many-tabs',
  'unknown-grant': 'agent-gone',
  version: 'bridge-too-old',
} as const;

export class DialogFlow {
  readonly #setting: DialogSetting;
  readonly #finder: Finder;
  readonly #closing = new AbortController();
  readonly #lockName = randomId();
  /** Taken while the person types. */
  #lock: HeldLock = Promise.resolve(undefined);
  #step: 'link' | 'starting' | 'explain' | 'looking' | 'trying' | 'closed' = 'link';
  #access: LoopbackAccess = 'free';
  /** How the last attempt failed. */
  #setback: Problem | undefined;
  #blockedByCsp: Problem | undefined;
  #serverDown = false;
  #rechecks = 0;
  #cancelRecheck: Cancel | undefined;
  /** The agents on show while an attempt is under way, since a good code takes its offer away. */
  #shown: Candidate[] = [];
  readonly #sessionsSeen = new Set<string>();
  /** A session that the server does not list is another account's only if the server was asked after it appeared. */
  readonly #askedAbout = new Set<string>();

  constructor(fromLink: boolean, setting: DialogSetting) {
    this.#setting = setting;
    this.#finder = new Finder(browserNetwork(setting.account), clock);
    this.#finder.onChange = () => this.#offersChanged();
    if (!fromLink) void this.proceed();
  }

  get view(): Dialog | undefined {
    const step = this.#step;
    if (step === 'starting' || step === 'closed') return undefined;
    if (step === 'link' || step === 'explain') return { step };

    const { app, account } = this.#setting;
    const direct = this.#directProblem();
    const judged = this.#finder.found.filter(
      ({ offer }) => !account || account.session(offer.session) || this.#askedAbout.has(offer.session),
    );
    const { candidates, problem } = survey(judged, app, account, direct);
    if (step === 'looking') this.#shown = candidates;
    if (this.#shown.length === 0) {
      const spent: Problem | undefined =
        this.#setback &&
        ({ kind: this.#setback.kind === 'wrong-code' ? 'code-expired' : this.#setback.kind } as Problem);
      const nothing: Problem | undefined =
        this.#finder.pending && this.#rechecks === 0 ? undefined : { kind: 'no-bridge' };
      const blocking = isSecureContext
        ? accountProblem(account, this.#serverDown)
        : { kind: 'insecure-page' as const };
      return { step: 'looking', problem: blocking ?? problem ?? spent ?? direct ?? nothing };
    }
    const restorePoints = app.options.restorePoint !== undefined;
    const current = this.#setting.current();
    return {
      step: 'consent',
      agents: this.#shown.map(({ agent }) => agent),
      switchingFrom: this.#shown.some(({ agent }) => agent.session !== current?.session)
        ? current?.agent
        : undefined,
      consent: {
        destructive: restorePoints ? 'restore-point' : 'ask',
        readOnly: false,
        inBrowserAgents: false,
        exactCapture: false,
      },
      offers: {
        restorePoints,
        inBrowserAgents: 'modelContext' in document,
        exactCapture: app.options.panels !== undefined && 'RestrictionTarget' in globalThis,
      },
      direct,
      busy: step === 'trying',
      problem: this.#setback,
    };
  }

  async proceed(): Promise<void> {
    if (this.#step === 'link') {
      dropLinkParameter();
      this.#step = 'starting';
      this.#access = await loopbackAccess();
      if (this.#step !== 'starting') return;
      if (this.#access === 'prompt' && isSecureContext) this.#step = 'explain';
      else this.#look();
    } else if (this.#step === 'explain') {
      this.#look();
    }
    this.#setting.changed();
  }

  async allow({ session, code, consent, remember }: Parameters<Actions['allow']>[0]): Promise<void> {
    const candidate = this.#shown.find(({ agent }) => agent.session === session);
    const typed = readCode(code ?? '');
    const credential: Credential | undefined =
      typed.is === 'complete' ? { code: typed.code } : candidate?.grant && { grant: candidate.grant };
    if (this.#step !== 'looking' || !candidate || !credential) return;

    const { app, account } = this.#setting;
    const { line, source, offer } = candidate.found;
    const terms = {
      origin: location.origin,
      session,
      agent: offer.agent,
      pass: account?.session(session)?.pass,
    };
    this.#step = 'trying';
    this.#setback = undefined;
    this.#setting.changed();
    try {
      await this.#lock;
      const link = await enter(line.open(session), source, credential, terms, browserPlatform);
      // Closing the dialog has closed the link's line too.
      if (this.#step !== 'trying') return;
      const record: TabRecord = {
        format: 1,
        session,
        consent,
        agent: offer.agent,
        grant: link.welcome.resume,
        account: accountId(app.options, account),
        expires: grantExpiry(),
        lock: this.#lockName,
        paused: false,
        shared: false,
      };
      const remembering = remember && 'code' in credential;
      this.#finish({ record, lock: this.#lock, link, finder: this.#finder, remembering });
    } catch (error) {
      if (this.#step !== 'trying') return;
      this.#step = 'looking';
      this.#setback = { kind: error instanceof Refused ? refusalProblems[error.reason] : 'agent-gone' };
      this.#setting.changed();
    }
  }

  deny(session: string): void {
    const line = this.#shown.find(({ agent }) => agent.session === session)?.found.line;
    if (line) say(line.open(session), { t: 'deny' });
    this.close();
  }

  forget(session: string): void {
    const grant = this.#shown.find(({ agent }) => agent.session === session)?.grant;
    if (grant) remembered.erase(grant.id);
  }

  close(): void {
    dropLinkParameter();
    this.#finish();
    this.#finder.keepOnly();
    void this.#lock.then((release) => release?.());
  }

  #finish(paired?: Paired): void {
    this.#step = 'closed';
    this.#finder.onChange = () => {};
    this.#closing.abort();
    this.#cancelRecheck?.();
    this.#setting.closed(paired);
  }

  #look(): void {
    this.#step = 'looking';
    if (!isSecureContext) return;
    this.#lock = takeLock(this.#lockName, 1);
    const { app, account } = this.#setting;
    const ports = app.options.ports ?? defaultPorts;
    const noteViolation = ({ effectiveDirective, disposition, blockedURI }: SecurityPolicyViolationEvent) => {
      if (effectiveDirective !== 'connect-src' || disposition !== 'enforce' || !URL.canParse(blockedURI))
        return;
      const { hostname, port, origin } = new URL(blockedURI);
      const relay = account?.signedIn?.relay;
      if (hostname === '127.0.0.1' && ports.includes(Number(port)))
        this.#blockedByCsp = { kind: 'csp', connectSrc: connectSrc(ports) };
      else if (relay?.startsWith(origin)) this.#blockedByCsp ??= { kind: 'csp', connectSrc: origin };
      this.#setting.changed();
    };
    document.addEventListener('securitypolicyviolation', noteViolation, { signal: this.#closing.signal });
    this.#finder.search({ first: ports, later: account ? ['relay'] : [], pace: 'watched' });
    void this.#askServer();
    this.#recheckLater();
    // Load the curve while the person types.
    browserPlatform.suite.pake().catch(() => {});
  }

  #recheckLater(): void {
    this.#cancelRecheck = clock.after(recheckMs, async () => {
      this.#recheckLater();
      this.#rechecks++;
      this.#access = await loopbackAccess();
      await this.#askServer();
    });
  }

  async #askServer(): Promise<void> {
    const { account, changed } = this.#setting;
    const before = accountProblem(account, this.#serverDown);
    const sessions = this.#finder.found.map(({ offer }) => offer.session);
    this.#serverDown = await Promise.resolve(account?.refresh()).then(
      () => false,
      () => true,
    );
    for (const session of sessions) this.#askedAbout.add(session);
    // The relay turned this tab away until now.
    if (before && !accountProblem(account, this.#serverDown)) this.#finder.hurry();
    changed();
  }

  #offersChanged(): void {
    const known = this.#sessionsSeen.size;
    for (const { offer } of this.#finder.found) this.#sessionsSeen.add(`${offer.session} ${offer.waiting}`);
    if (this.#sessionsSeen.size > known) {
      if (this.#finder.found.some(({ offer }) => offer.waiting)) this.#setback = undefined;
      // A bridge that has just appeared on the relay may be on this computer too.
      this.#finder.hurry();
      void this.#askServer();
    }
    this.#setting.changed();
  }

  #directProblem(): Problem | undefined {
    if (this.#blockedByCsp) return this.#blockedByCsp;
    if (this.#access === 'denied') return { kind: 'loopback-denied' };
    if (this.#access === 'prompt' && this.#finder.pending && this.#rechecks > 0)
      return { kind: 'permission-pending' };
    if (loopbackLikelyBlocked() && this.#finder.found.every(({ source }) => source === 'relay'))
      return { kind: 'loopback-blocked' };
  }
}

function dropLinkParameter(): void {
  const url = new URL(location.href);
  if (url.searchParams.get('agent') !== 'connect') return;
  url.searchParams.delete('agent');
  history.replaceState(history.state, '', url);
}
