// A paired stand-in for an agent, for an app's own tests. It has no bridge and no dialog, and the real gate.
import { systemClock } from '../protocol/clock.ts';
import { type ErrorCode, errorText } from '../protocol/errors.ts';
import { asFailure, Failure } from '../protocol/failure.ts';
import type { JsonSchema, ToolSpec } from '../protocol/tools.ts';
import type { App } from '../tab/create.ts';
import { Gate, type Standing } from '../tab/gate/gate.ts';
import { startImport } from '../tab/gate/imports.ts';
import { type LocalResult, localResult } from '../tab/local-result.ts';
import { offerOwnTools } from '../tab/ready-made/offer.ts';
import type { Consent, Tabwire, TabwireState } from '../tab/types.ts';
import type { Question } from '../tab/view.ts';

export type TestQuestion = Pick<Question, 'tool' | 'effect' | 'summary' | 'arguments'>;

export interface TestAgentOptions {
  name?: string;
  /** What the person chose. The rest is as the dialog offers it. */
  consent?: Partial<Consent>;
  /** The scopes of the agent's key. Without this, no scope is checked, as without accounts. */
  scopes?: string[];
  /** The person's answer to each question. Without this, they deny. */
  answer?(question: TestQuestion): boolean | Promise<boolean>;
}

export interface TestResult extends LocalResult {
  /** The text blocks, joined. */
  text: string;
  /** The `File` or image that the tool returned, as it was. */
  blob?: Blob;
  progress: { done: number; total?: number | undefined; message?: string | undefined }[];
}

export interface TestAgent {
  /** What the page offers now. */
  tools(): ToolSpec<JsonSchema>[];
  /** Give a file argument as a `File`. Rejects with a `CallError` when the agent would get an error. */
  call(
    tool: string,
    input?: Record<string, unknown>,
    options?: { signal?: AbortSignal },
  ): Promise<TestResult>;
  /** Every question that the person has been asked. */
  readonly questions: TestQuestion[];
  /** What the page has passed to `openTab`. Nothing is opened. */
  readonly openedTabs: string[];
  disconnect(): void;
}

/** Its message is the text that an agent would read. */
export class CallError extends Error {
  override readonly name = 'CallError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}

async function resultOf(returned: unknown): Promise<Omit<TestResult, 'progress'>> {
  // Scaling an image takes a browser, and saving a file takes a bridge.
  if (returned instanceof File || (returned instanceof Blob && returned.type.startsWith('image/'))) {
    return { content: [], text: '', blob: returned };
  }
  const result = await localResult(returned);
  return { ...result, text: result.content.flatMap(({ text }) => text ?? []).join('\n') };
}

async function call(gate: Gate, tool: string, input: Record<string, unknown>, signal?: AbortSignal) {
  const { confirm, ...written } = input;
  const progress: TestResult['progress'] = [];
  const actions: (() => unknown)[] = [];
  // Arguments travel as JSON, so a Date must not arrive as one here either.
  const json = JSON.stringify(written, (_key, value) =>
    value instanceof File ? { path: value.name } : value,
  );
  const passage = gate.pass({
    tool,
    args: JSON.parse(json),
    confirm: confirm === true,
    caller: 'bridge',
    progress: (done, total, message) => void progress.push({ done, total, message }),
    afterReply: (action) => void actions.push(action),
    async fetchFile(field, _from, spec, context) {
      const file = written[field];
      if (!(file instanceof File)) throw new Failure('invalid-input', `In a test, give ${field} as a File.`);
      startImport(field, spec, file, context);
      return file;
    },
  });
  const cancel = () => passage.abort(new Failure('cancelled'));
  if (signal?.aborted) cancel();
  signal?.addEventListener('abort', cancel);
  const result = await passage.value.then(resultOf).catch((error) => {
    const failure = asFailure(error, 'tool-failed');
    throw new CallError(failure.code, errorText(failure));
  });
  for (const action of actions) await action();
  if (result.isError) throw new CallError('tool-failed', result.text);
  return { ...result, progress };
}

function stateOf(standing: Standing | undefined): TabwireState {
  if (!standing) return { status: 'unpaired' };
  const { agent, paused, consent } = standing;
  return { status: 'connected', path: 'direct', agent, paused, consent: { ...consent } };
}

let sessions = 0;

/** Pairs a stand-in with this instance, in place of any earlier one. */
export async function pairTestAgent(agent: Tabwire, options: TestAgentOptions = {}): Promise<TestAgent> {
  const app: App | undefined = Reflect.get(Object(agent), Symbol.for('tabwire'));
  if (!app) throw new TypeError('pairTestAgent needs the object that createTabwire returned.');
  await offerOwnTools(app);
  if (app.state.status !== 'unpaired') app.runtime?.disconnect();
  const before = app.runtime;
  const asked: TestQuestion[] = [];
  const openedTabs: string[] = [];

  const destructive = app.options.restorePoint ? 'restore-point' : 'ask';
  let standing: Standing | undefined = {
    session: `test-${Date.now()}-${++sessions}`,
    agent: options.name ?? 'Test agent',
    consent: {
      destructive,
      readOnly: false,
      inBrowserAgents: false,
      exactCapture: false,
      ...options.consent,
    },
    paused: false,
    scopes: options.scopes,
  };
  const publish = () => app.publish(stateOf(standing));

  const gate = new Gate(
    app,
    {
      refresh: () => undefined,
      standing() {
        if (!standing) throw new Failure('not-attached', 'The test agent has been disconnected.');
        return standing;
      },
      async ask({ agent: _asker, ...question }, signal) {
        asked.push(question);
        const withdrawn = new Promise<never>((_, reject) =>
          signal.addEventListener('abort', () => reject(signal.reason)),
        );
        if ((await Promise.race([withdrawn, options.answer?.(question)])) !== true) {
          throw new Failure('human-denied');
        }
      },
    },
    systemClock,
  );

  const disconnect = () => {
    if (!standing) return;
    standing = undefined;
    app.runtime = before;
    gate.halt(new Failure('not-attached', 'The person disconnected this tab.'));
    publish();
  };

  app.runtime = {
    disconnect,
    async openDialog() {},
    openTab(url) {
      openedTabs.push(url);
      return 'opened';
    },
    setPaused(paused) {
      standing &&= { ...standing, paused };
      if (paused) gate.halt(new Failure('paused'));
      publish();
    },
  };
  publish();

  return {
    tools: () => [...app.registry.tools.values()].map(({ descriptor }) => descriptor),
    call: (tool, input = {}, { signal } = {}) => call(gate, tool, input, signal),
    questions: asked,
    openedTabs,
    disconnect,
  };
}
