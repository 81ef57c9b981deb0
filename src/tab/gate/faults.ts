// What the agent is told when the app's own code fails.
import { Failure } from '../../protocol/failure.ts';
import { ToolError } from '../tool-error.ts';

const longestDetail = 4000;

/** Apps throw all sorts: errors, strings, a client library's `{ message }`, a `Response`. */
export function wordsOf(thrown: unknown): string {
  try {
    if (thrown instanceof Response) return `The server answered with status ${thrown.status}.`;
    const { message } = Object(thrown);
    const isData = typeof thrown === 'object' && !(thrown instanceof Error);
    const words = message && typeof message === 'string' ? message : isData ? JSON.stringify(thrown) : thrown;
    return String(words).slice(0, longestDetail);
  } catch {
    return 'It gave no reason that can be read.';
  }
}

export const failureOf = (thrown: unknown): Failure =>
  thrown instanceof Failure
    ? thrown
    : new Failure(thrown instanceof ToolError ? thrown.code : 'tool-failed', wordsOf(thrown));

/**
 * A mistake that only the app's author can mend, so the page's console hears of it too.
 * `cause` may quote the call, and goes to the agent alone.
 */
export function appFault(problem: string, cause?: string): Failure {
  console.error(`Tabwire: ${problem}`);
  return new Failure(
    'tool-failed',
    [problem, cause, "The app's author must mend this."].filter(Boolean).join(' '),
  );
}

/** For what one of the app's callbacks threw before `run`. */
export const hookFailure = (hook: string, thrown: unknown): Failure =>
  thrown instanceof ToolError || thrown instanceof Failure
    ? failureOf(thrown)
    : appFault(`${hook} threw, so nothing ran.`, `(${wordsOf(thrown)})`);

/** A paired tab can outlive the deploy that served the parts it has yet to load. */
export const notLoaded = (outcome: string) => (): never => {
  throw new Failure(
    'tool-failed',
    `${outcome} Part of the page could not be loaded, perhaps after an update. Ask the person to reload the tab.`,
  );
};
