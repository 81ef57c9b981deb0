// The one way to a tool's `run`, for the bridge and for in-browser agents alike:
// paused, scope, role, input, consent, files, and then all that can change, once more.
import type { Clock } from '../../protocol/clock.ts';
import { Failure, messageOf } from '../../protocol/failure.ts';
import type { FileSpec } from '../../protocol/tools.ts';
import type { App } from '../create.ts';
import type { Registered } from '../registry.ts';
import { ToolError } from '../tool-error.ts';
import type { Consent, FileReference, RunContext, Tool } from '../types.ts';
import type { Activity, Question } from '../view.ts';
import { ActivityLog } from './activity.ts';
import { checkInput } from './input.ts';

const restorePointName = 'Before AI agent changes';
const longestDetail = 4000;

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
}

/** Settles as `work` does, but rejects as soon as the call is stopped. */
function unlessStopped<Value>(work: Value | Promise<Value>, signal: AbortSignal): Promise<Value> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    signal.addEventListener('abort', () => reject(signal.reason));
    Promise.resolve(work).then(resolve, reject);
  });
}

function failureOf(error: unknown): Failure {
  if (error instanceof Failure) return error;
  return new Failure(
    error instanceof ToolError ? error.code : 'tool-failed',
    messageOf(error).slice(0, longestDetail),
  );
}

export class Gate {
  readonly activity: ActivityLog;
  readonly #app: App;
  readonly #authority: Authority;
  readonly #underWay = new Set<AbortController>();
  readonly #restorePoints = new Map<string, Promise<unknown>>();

  constructor(app: App, authority: Authority, clock: Clock) {
    this.#app = app;
    this.#authority = authority;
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
        if (!Number.isFinite(done) || control.signal.aborted) return;
        entry.progress({ done, total, message });
        call.progress(done, total, message);
      },
    };
    this.#underWay.add(control);
    const value = this.#admitAndRun(call, context).then(
      (returned) => {
        this.#underWay.delete(control);
        entry.end('done');
        return returned;
      },
      (error) => {
        const failure = failureOf(error);
        this.#underWay.delete(control);
        entry.end(failure.code);
        throw failure;
      },
    );
    return { value, abort: (why) => control.abort(why) };
  }

  /** Withdraws every question, and tells every running tool to stop. */
  halt(why: Failure): void {
    for (const control of this.#underWay) control.abort(why);
  }

  async #admitAndRun(call: Call, context: RunContext): Promise<unknown> {
    const { signal } = context;
    const document = this.#document();
    await this.#authority.refresh();
    const registered = this.#app.registry.tools.get(call.tool);
    if (!registered) throw new Failure('unknown-tool', `This page does not offer ${call.tool}.`);
    const { tool } = registered;
    const recheck = () => this.#check(call, registered, document, signal);

    const standing = recheck();
    const { fields, references } = await checkInput(registered, call.args);

    if (tool.effect === 'destructive' || tool.effect === 'needs-click') {
      const { restorePoint } = this.#app.options;
      const unasked =
        tool.effect === 'destructive' && restorePoint && standing.consent.destructive === 'restore-point';
      if (unasked && !call.confirm) throw new Failure('confirm-required');
      if (!unasked) await this.#ask(call, tool, { ...fields, ...references }, standing, signal);
      if (tool.effect === 'destructive' && restorePoint) {
        recheck();
        await unlessStopped(this.#saveRestorePoint(`${standing.session}:${document}`), signal);
      }
    }

    for (const [field, from] of Object.entries(references)) {
      await this.#authority.refresh();
      recheck();
      fields[field] = await unlessStopped(
        call.fetchFile(field, from, tool.files?.[field] ?? {}, context),
        signal,
      );
    }

    // Nothing may come between this check and `run`.
    await this.#authority.refresh();
    recheck();
    try {
      return await tool.run(fields as Parameters<Tool['run']>[0], context);
    } catch (error) {
      if (!signal.aborted) throw error;
      const code = signal.reason.code === 'paused' ? 'paused' : 'outcome-unknown';
      throw new Failure(
        code,
        'The tool had started and was told to stop, so it may have done part of its work.',
      );
    }
  }

  /** Without restore points, the app has not said what a document is, so the address stands in. */
  #document(): string {
    return this.#app.options.restorePoint?.document() ?? globalThis.location?.href;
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
    const allowed = tool.allowed ? tool.allowed() : true;
    if (allowed !== true) {
      throw new Failure(
        'forbidden',
        typeof allowed === 'string' ? allowed : "The person's role on this page does not allow it.",
      );
    }
    return standing;
  }

  #ask(
    call: Call,
    tool: Tool,
    input: Record<string, unknown>,
    { agent }: Standing,
    signal: AbortSignal,
  ): Promise<void> {
    const summary =
      tool.describe?.(input as Parameters<NonNullable<Tool['describe']>>[0]) ??
      tool.title ??
      tool.description;
    const asker = call.caller === 'bridge' ? agent : undefined;
    return this.#authority.ask(
      { agent: asker, tool: tool.name, effect: tool.effect, summary, arguments: call.args },
      signal,
    );
  }

  /** Concurrent calls share one save. Across reloads and tabs, the app keeps to one for each key. */
  #saveRestorePoint(key: string): Promise<unknown> {
    const save = async () => this.#app.options.restorePoint?.save(restorePointName, { key });
    const saving =
      this.#restorePoints.get(key) ??
      save().catch((error) => {
        this.#restorePoints.delete(key);
        throw new Failure('restore-point-failed', messageOf(error).slice(0, longestDetail));
      });
    this.#restorePoints.set(key, saving);
    return saving;
  }
}
