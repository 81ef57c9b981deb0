// Calls in flight. A write runs at most once, and the agent always learns what is known about it:
// a call is resent only to the page load that had it, and that page never runs an id twice.
import { StreamLost } from '../../protocol/channel.ts';
import type { Cancel, Clock } from '../../protocol/clock.ts';
import { isErrorCode } from '../../protocol/errors.ts';
import { asFailure, Failure } from '../../protocol/failure.ts';
import { limits } from '../../protocol/limits.ts';
import type { Tagged, ToBridge, ToolDescriptor } from '../../protocol/messages.ts';
import type { Folders } from '../folders.ts';
import type { Job, Reply } from '../reply.ts';
import { publishTool, reviveArguments } from '../schemas.ts';
import { collectReply, plainReply } from './results.ts';
import type { Router } from './routing.ts';
import type { TabLink } from './tab-link.ts';
import type { Roster, Tab } from './tabs.ts';

export interface CallRequest {
  tool: string;
  /** As the agent wrote them, less `tab` and `confirm`. */
  args: Record<string, unknown>;
  tab: string | undefined;
  confirm: boolean;
  budget: number;
}

/** The page that a call was meant for. */
interface Aim {
  tab: Tab;
  load: string;
  url: string;
}

interface Delivery extends Aim {
  link: TabLink;
  tool: ToolDescriptor;
}

type Phase =
  /** No tab offers the tool yet. */
  | { is: 'unrouted'; waited: boolean }
  /** With `anyPage`, the agent's own call is taking the tab elsewhere, so this one is for wherever it lands. */
  | (Aim & { is: 'waiting'; anyPage: boolean })
  | (Delivery & { is: 'sent' })
  /** The result is in, and its bytes are arriving. */
  | (Delivery & { is: 'collecting' });

interface Call extends Job {
  id: number;
  request: CallRequest;
  phase: Phase;
  /** A read that an earlier page had been sent. */
  retrying: boolean;
  cancelWait: Cancel | undefined;
  resolve(reply: Reply): void;
  reject(failure: Failure): void;
}

type Answer = Tagged<ToBridge, 'result' | 'failed' | 'progress'>;

const aimAt = (tab: Tab): Aim => ({ tab, load: tab.load, url: tab.page.url });

export class Calls {
  readonly #clock: Clock;
  readonly #roster: Roster;
  readonly #router: Router;
  readonly #folders: Pick<Folders, 'createExport'>;
  readonly #open = new Map<number, Call>();
  /** How many calls this session has made. */
  made = 0;

  constructor(clock: Clock, roster: Roster, router: Router, folders: Pick<Folders, 'createExport'>) {
    this.#clock = clock;
    this.#roster = roster;
    this.#router = router;
    this.#folders = folders;
  }

  get inFlight(): number {
    return this.#open.size;
  }

  /** Throws unless so many more calls may start. */
  needRoom(count: number): void {
    if (this.#open.size + count > limits.calls)
      throw new Failure('busy', `${this.#open.size} calls are in flight.`);
  }

  start(request: CallRequest): Job {
    this.needRoom(1);
    let resolve!: Call['resolve'];
    let reject!: Call['reject'];
    const call: Call = {
      result: new Promise((...settlers) => {
        [resolve, reject] = settlers;
      }),
      id: ++this.made,
      request,
      phase: { is: 'unrouted', waited: false },
      retrying: false,
      cancelWait: undefined,
      onProgress: undefined,
      resolve,
      reject,
      cancel: () => {
        if (!this.#open.has(call.id)) return;
        if ('link' in call.phase) call.phase.link.channel.send({ t: 'cancel', id: call.id });
        this.#settle(call, new Failure('cancelled'));
      },
    };
    this.#open.set(call.id, call);
    this.#advance(call);
    return call;
  }

  /** Looks at every call again, after any change to the tabs. */
  review(): void {
    for (const call of this.#open.values()) this.#advance(call);
  }

  /** The calls that a tab has been sent and has not answered. */
  openAt(tab: Tab): number[] {
    return [...this.#open.values()]
      .filter(({ phase }) => 'link' in phase && phase.tab === tab)
      .map(({ id }) => id);
  }

  /** The `{path}` that the agent itself wrote for a file argument of a call that this link holds. */
  pathFor(link: TabLink, id: number, field: string): string | undefined {
    const call = this.#open.get(id);
    if (call?.phase.is !== 'sent' || call.phase.link !== link || !call.phase.tool.files?.[field]) return;
    const { path } = Object(call.request.args[field]);
    return typeof path === 'string' ? path : undefined;
  }

  answer(link: TabLink, message: Answer): void {
    const call = this.#open.get(message.id);
    if (call?.phase.is !== 'sent' || call.phase.link !== link) {
      // Cancelled meanwhile. The tab drops the result when the cancellation reaches it.
      return;
    }
    if (message.t === 'progress') {
      call.onProgress?.(message);
      return;
    }
    const { phase } = call;
    const leaving = message.t === 'result' && message.leaving === true;
    const end = (outcome: Reply | Failure) => {
      phase.tab.leaving ||= leaving && phase.tab.link === link;
      link.ack(call.id, leaving);
      this.#settle(call, this.#roster.several ? naming(phase.tab, outcome) : outcome);
    };

    if (message.t === 'failed') {
      end(new Failure(isErrorCode(message.code) ? message.code : 'tool-failed', message.detail));
    } else if (message.attachments) {
      call.phase = { ...phase, is: 'collecting' };
      collectReply(message, message.attachments, {
        channel: link.channel,
        folders: this.#folders,
        budget: call.request.budget,
        wanted: () => this.#open.has(call.id),
        progress: (progress) => call.onProgress?.(progress),
      }).then(end, (error) => {
        if (!(error instanceof StreamLost) || link.open) return end(asFailure(error, 'file-failed'));
        // The page keeps the result, and sends it again if it comes back.
        call.phase = phase;
        if (this.#open.has(call.id)) this.#advance(call);
      });
    } else {
      try {
        end(plainReply(message));
      } catch (error) {
        end(asFailure(error, 'tool-failed'));
      }
    }
  }

  /** Fails every call, because the session is over. */
  abandon(why: string): void {
    for (const call of this.#open.values()) this.#giveUp(call, why);
  }

  #advance(call: Call): void {
    try {
      if (this.#step(call) === 'must-wait')
        call.cancelWait ??= this.#clock.after(limits.returnMs, () => this.#timeOut(call));
    } catch (error) {
      const failure = asFailure(error, 'tool-failed');
      if (failure.code === 'not-attached' || call.retrying) this.#giveUp(call, failure.detail);
      else this.#settle(call, failure);
    }
  }

  #step(call: Call): 'must-wait' | 'under-way' {
    const { phase, request } = call;
    if (phase.is === 'collecting') return 'under-way';
    if (phase.is === 'unrouted') {
      const tab = this.#router.route(request.tool, request.tab, phase.waited);
      if (!tab && phase.waited) throw this.#router.nowhere(request.tool);
      if (!tab) return 'must-wait';
      call.phase = { is: 'waiting', anyPage: tab.leaving, ...aimAt(tab) };
      return this.#step(call);
    }

    const { tab } = phase;
    const { link } = tab;
    if (!this.#roster.all.has(tab)) throw new Failure('not-attached', `Tab ${tab.id} has left the session.`);
    if (!link) return 'must-wait';
    const samePage = tab.load === phase.load;
    const moved = () => new Failure('not-attached', `The tab loaded a page, and is now ${tab.label}.`);

    if (phase.is === 'sent') {
      if (link === phase.link) return 'under-way';
      if (samePage) return this.#send(call, { ...phase, link });
      if (phase.tool.effect !== 'read' || call.retrying) throw moved();
      call.retrying = true;
      call.phase = { is: 'waiting', anyPage: false, tab, load: phase.load, url: phase.url };
      return this.#step(call);
    }

    if (!samePage && !phase.anyPage && tab.page.url !== phase.url) throw moved();
    const tool = tab.tools.get(request.tool);
    if (tab.leaving || (!tool && tab.inTransit)) return 'must-wait';
    if (!tool) throw new Failure('unknown-tool', `Tab ${tab.label} does not offer ${request.tool}.`);
    if (call.retrying && tool.effect !== 'read') throw moved();
    request.args = reviveArguments(publishTool(tool).inputSchema, request.args);
    return this.#send(call, { is: 'sent', link, tool, ...aimAt(tab) });
  }

  #send(call: Call, phase: Delivery & { is: 'sent' }): 'under-way' {
    const { tool, args, confirm, budget } = call.request;
    phase.link.sendCall({ t: 'call', id: call.id, tool, args, confirm: confirm || undefined, budget });
    call.phase = phase;
    call.cancelWait?.();
    call.cancelWait = undefined;
    return 'under-way';
  }

  #timeOut(call: Call): void {
    const { phase, request } = call;
    if (phase.is === 'unrouted') {
      phase.waited = true;
      this.#advance(call);
      if (this.#open.has(call.id) && call.phase.is === 'waiting') this.#timeOut(call);
    } else if (phase.is === 'waiting' && phase.tab.link && !phase.tab.leaving && !call.retrying) {
      this.#settle(
        call,
        new Failure('unknown-tool', `Tab ${phase.tab.label} does not offer ${request.tool}.`),
      );
    } else {
      this.#giveUp(call, this.#router.absence(phase.tab));
    }
  }

  /** The only source of `not-attached` for a routed call, which therefore always means that nothing ran. */
  #giveUp(call: Call, why: string): void {
    const { phase } = call;
    const sent = 'tool' in phase ? phase.tool.effect : call.retrying && 'read';
    this.#settle(
      call,
      new Failure(!sent ? 'not-attached' : sent === 'read' ? 'interrupted' : 'outcome-unknown', why),
    );
  }

  #settle(call: Call, outcome: Reply | Failure): void {
    this.#open.delete(call.id);
    call.cancelWait?.();
    if (outcome instanceof Failure) call.reject(outcome);
    else call.resolve(outcome);
  }
}

function naming(tab: Tab, outcome: Reply | Failure): Reply | Failure {
  const from = `From tab ${tab.label}.`;
  if (outcome instanceof Failure) return new Failure(outcome.code, `${outcome.detail} ${from}`.trim());
  outcome.content.push({ type: 'text', text: from });
  return outcome;
}
