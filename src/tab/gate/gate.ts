// The one way to a tool's `run`, for the bridge and for in-browser agents alike:
// paused, scope, role, input, consent, files, and then all that can change, once more.
import type { Cancel, Clock } from '../../protocol/clock.ts';
import { Failure } from '../../protocol/failure.ts';
import { limits } from '../../protocol/limits.ts';
import type { FileSpec } from '../../protocol/tools.ts';
import type { App } from '../create.ts';
import type { Registered } from '../registry.ts';
import type { Consent, FileReference, RunContext } from '../types.ts';
import type { Activity, Question } from '../view.ts';
import { ActivityLog } from './activity.ts';
import { appFault, failureOf } from './faults.ts';
import { fromApp, run, summaryOf, unlessStopped } from './hooks.ts';
import { checkInput } from './input.ts';
import { showable } from './json.ts';
import { RestorePointSaves } from './restore-points.ts';

/** How often a call that waits is checked again. The app has no way to say that its page has changed. */
const watchMs = 250;

/** What the person and their server allow at this moment. */
export interface Standing {
  session: string;
  agent: string;
  consent: Consent;
  paused: boolean;
  /** Undefined without accounts. */
  scopes: string[] | undefined;
}

export interface Authority {
  /** Brings `standing` up to date if it is stale. Rejects when that cannot be done. */
  refresh(): Promise<void> | undefined;
  /** Throws when the tab is not paired. */
  standing(): Standing;
  /** Resolves when the person allows it. */
  ask(question: Omit<Question, 'id' | 'queued'>, signal: AbortSignal): Promise<void>;
}

export interface Call {
  tool: string;
  args: Record<string, unknown>;
  confirm: boolean;
  caller: Activity['caller'];
  progress: RunContext['progress'];
  afterReply: RunContext['afterReply'];
  fetchFile(
    field: string,
    from: FileReference,
    spec: FileSpec,
    context: Omit<RunContext, 'afterReply'>,
  ): Promise<File>;
}

export interface Passage {
  /** What `run` returned. Rejects with a `Failure`. */
  value: Promise<unknown>;
  abort(why: Failure): void;
  /** Corrects the activity list, when what `run` returned proves unusable. */
  spoil(why: Failure): void;
}

/** A call's place in line. Calls reach `run` in the order they came, but one that must wait steps aside. */
interface Turn {
  ahead: Promise<void>;
  leave(): void;
}

type Fields = Record<string, unknown>;

export class Gate {
  readonly activity: ActivityLog;
  readonly #app: App;
  readonly #authority: Authority;
  readonly #clock: Clock;
  readonly #underWay = new Set<AbortController>();
  readonly #restorePoints = new RestorePointSaves();
  #line = Promise.resolve();

  constructor(app: App, authority: Authority, clock: Clock) {
    this.#app = app;
    this.#authority = authority;
    this.#clock = clock;
    this.activity = new ActivityLog(clock);
  }

  get busy(): boolean {
    return this.#underWay.size > 0;
  }

  pass(call: Call): Passage {
    const control = new AbortController();
    const entry = this.activity.start(call);
    const context: RunContext = {
      signal: control.signal,
      afterReply: call.afterReply,
      progress(done, total, message) {
        const report = control.signal.aborted ? undefined : entry.progress(done, total, message);
        if (report) call.progress(report.done, report.total, report.message);
      },
    };
    this.#underWay.add(control);
    const turn = this.#takeTurn();
    const value = this.#admitAndRun(call, context, control, turn).then(
      (returned) => {
        this.#underWay.delete(control);
        entry.end('done');
        return returned;
      },
      (error) => {
        const failure = failureOf(error);
        turn.leave();
        this.#underWay.delete(control);
        entry.end(failure.code);
        throw failure;
      },
    );
    return { value, abort: (why) => control.abort(why), spoil: (why) => entry.end(why.code) };
  }

  /** Withdraws every question, and tells every running tool to stop. */
  halt(why: Failure): void {
    for (const control of this.#underWay) control.abort(why);
  }

  #takeTurn(): Turn {
    const ahead = this.#line;
    let leave!: Turn['leave'];
    this.#line = new Promise((resolve) => {
      leave = () => resolve(ahead);
    });
    return { ahead, leave };
  }

  async #admitAndRun(
    call: Call,
    context: RunContext,
    control: AbortController,
    turn: Turn,
  ): Promise<unknown> {
    const { signal } = control;
    const document = this.#document();
    await this.#authority.refresh();
    const registered = this.#app.registry.tools.get(call.tool);
    if (!registered) throw new Failure('unknown-tool', `This page does not offer ${call.tool}.`);
    const { tool } = registered;
    let question: { summary: string; input: Fields } | undefined;
    const recheck = () => {
      const standing = this.#check(call, registered, document, signal);
      // The person's yes covers what they were shown, and no more.
      if (question && summaryOf(tool, question.input) !== question.summary)
        throw new Failure('page-changed', 'The call would no longer do what the question said.');
      return standing;
    };

    const { session, agent, consent } = recheck();
    let checked = checkInput(registered, call.args);
    if (checked instanceof Promise) {
      // A check that hangs must not hold up the calls behind it for good.
      checked = await unlessStopped(checked, signal).finally(this.#clock.after(limits.returnMs, turn.leave));
    }
    const { references } = checked;
    let input = checked.fields;

    const restorePoint = tool.effect === 'destructive' ? this.#app.options.restorePoint : undefined;
    const unasked = restorePoint && consent.destructive === 'restore-point';
    if (unasked && !call.confirm) throw new Failure('confirm-required');

    // Questions queue in this order too, and describe the page as the earlier calls have left it.
    await turn.ahead;
    const waitFor = <Value>(step: Promise<Value>) => {
      turn.leave();
      return this.#watch(step, recheck, control);
    };
    if (!unasked && (tool.effect === 'destructive' || tool.effect === 'needs-click')) {
      recheck();
      const shown = { ...input, ...references };
      question = { summary: summaryOf(tool, shown), input: shown };
      const asked = {
        agent: call.caller === 'bridge' ? agent : undefined,
        tool: tool.name,
        effect: tool.effect,
        summary: question.summary,
        arguments: showable(shown),
      };
      await waitFor(this.#authority.ask(asked, signal));
    }
    const key = `${session}:${document}`;
    if (restorePoint && !this.#restorePoints.saved.has(key)) {
      await this.#authority.refresh();
      recheck();
      await waitFor(this.#restorePoints.save(restorePoint, key, signal));
    }
    for (const [field, from] of Object.entries(references)) {
      await this.#authority.refresh();
      recheck();
      const fetching = call.fetchFile(field, from, tool.files?.[field] ?? {}, context);
      input = { ...input, [field]: await waitFor(fetching) };
    }

    await this.#authority.refresh();
    turn.leave();
    // Nothing may come between this check and `run`.
    recheck();
    return run(tool, input, context);
  }

  /** Awaits a slow step, and stops the call as soon as it could no longer pass. */
  async #watch<Value>(
    step: Promise<Value>,
    recheck: () => unknown,
    control: AbortController,
  ): Promise<Value> {
    const look = () => {
      try {
        recheck();
        cancel = this.#clock.after(watchMs, look);
      } catch (error) {
        control.abort(error);
      }
    };
    let cancel: Cancel = this.#clock.after(watchMs, look);
    try {
      return await unlessStopped(step, control.signal);
    } finally {
      cancel();
    }
  }

  /** Without restore points, the app has not said what a document is, so the address stands in. */
  #document(): string {
    const { restorePoint } = this.#app.options;
    return fromApp('restorePoint.document()', () => restorePoint?.document()) ?? globalThis.location?.href;
  }

  #check(call: Call, registered: Registered, document: string, signal: AbortSignal): Standing {
    signal.throwIfAborted();
    const standing = this.#authority.standing();
    const { tool } = registered;
    if (standing.paused) throw new Failure('paused');
    if (call.caller === 'in-browser' && !standing.consent.inBrowserAgents) {
      throw new Failure('forbidden', 'The person has not allowed in-browser agents.');
    }
    if (standing.consent.readOnly && tool.effect !== 'read') {
      throw new Failure('forbidden', 'The person connected this agent to read only.');
    }
    if (tool.scope !== undefined && standing.scopes?.includes(tool.scope) === false) {
      throw new Failure('forbidden', `The API key lacks the scope "${tool.scope}".`);
    }
    if (this.#app.registry.tools.get(call.tool) !== registered || this.#document() !== document) {
      throw new Failure('page-changed');
    }
    if (!tool.allowed) return standing;
    const hook = `allowed() of ${tool.name}`;
    const allowed: unknown = fromApp(hook, () => tool.allowed?.());
    if (allowed === true) return standing;
    if (allowed instanceof Promise) throw appFault(`${hook} must answer at once, so nothing ran.`);
    throw new Failure(
      'forbidden',
      (typeof allowed === 'string' && allowed) || "The person's role on this page does not allow it.",
    );
  }
}
