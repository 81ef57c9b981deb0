// Calls into the app's own code, which may throw, hang or return anything. Only the gate uses these.
import { Failure } from '../../protocol/failure.ts';
import type { RunContext, Tool } from '../types.ts';
import { appFault, hookFailure } from './faults.ts';
import { inOrder } from './json.ts';

type Fields = Record<string, unknown>;

/** Settles as `work` does, but rejects as soon as the call is stopped. */
export function unlessStopped<Value>(work: Value | Promise<Value>, signal: AbortSignal): Promise<Value> {
  return new Promise((resolve, reject) => {
    Promise.resolve(work).then(resolve, reject);
    signal.throwIfAborted();
    signal.addEventListener('abort', () => reject(signal.reason));
  });
}

export function fromApp<Value>(hook: string, ask: () => Value): Value {
  try {
    return ask();
  } catch (error) {
    throw hookFailure(hook, error);
  }
}

export function summaryOf(tool: Tool, input: Fields): string {
  const hook = `describe() of ${tool.name}`;
  const summary = fromApp(hook, () => tool.describe?.(input as never)) || tool.title || tool.description;
  if (typeof summary !== 'string') throw appFault(`${hook} must return a string at once, so nothing ran.`);
  // An app's translations may rightly hold marks and isolates, but not these overrides.
  return inOrder(summary, /[\u202d\u202e]/g);
}

export async function run(tool: Tool, input: Fields, context: RunContext): Promise<unknown> {
  const { signal } = context;
  const reads = tool.effect === 'read';
  try {
    const work = tool.run(input as never, context);
    // What a read sees after Pause stays in the tab. A write is awaited, so that the agent learns its outcome.
    return await (reads && work instanceof Promise ? unlessStopped(work, signal) : work);
  } catch (error) {
    if (!signal.aborted) throw error;
    const { code } = signal.reason;
    if (reads) throw code === 'not-attached' ? new Failure('interrupted') : signal.reason;
    throw new Failure(
      code === 'paused' ? code : 'outcome-unknown',
      'The tool had started and was told to stop, so it may have done part of its work.',
    );
  }
}
