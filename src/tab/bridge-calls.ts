// Takes a bridge's call through the gate, and supplies what only that caller has: files, progress, a reply.
import { StreamLost } from '../protocol/channel.ts';
import { systemClock } from '../protocol/clock.ts';
import { asFailure, Failure } from '../protocol/failure.ts';
import { limits } from '../protocol/limits.ts';
import type { Account } from './browser/account.ts';
import { answerOf } from './gate/answers.ts';
import { wordsOf } from './gate/faults.ts';
import type { Call, Gate } from './gate/gate.ts';
import { startImport } from './gate/imports.ts';
import type { Endpoint } from './link/endpoint.ts';
import type { Answer, CallMessage, Execution } from './link/runs.ts';

export interface CallSetting {
  gate: Gate;
  endpoint: Endpoint;
  account: Account | undefined;
  session: string;
  /** How many tabs the browser has refused to open so far. */
  blockedTabs(): number;
}

/** Long enough for a page to be replaced, and short enough that calls held for it go on if it is not. */
const navigationMs = limits.returnMs / 2;
/** Routers and form submissions start their navigation a task or two later. */
const navigationStartMs = 20;

const blockedTabNote =
  'The browser blocked a new tab. Ask the person to press the button that the page now shows.';

const pause = (ms: number) => new Promise<void>((resolve) => systemClock.after(ms, resolve));

/** Resolves when the page is known to be staying. */
async function runAfterReply(actions: (() => unknown)[]): Promise<void> {
  let unloading = false;
  const note = () => {
    unloading = true;
  };
  addEventListener('beforeunload', note);
  const runEach = async () => {
    for (const action of actions) await (async () => action())().catch(reportError);
  };
  // An action may never settle, as one that awaits a frame in a hidden tab does not.
  await Promise.race([runEach(), pause(navigationMs)]);
  if (!document.hidden) await pause(navigationStartMs);
  removeEventListener('beforeunload', note);
  if (unloading) await pause(navigationMs);
}

const fileFetcher =
  (id: number, { endpoint, account, session }: CallSetting): Call['fetchFile'] =>
  async (field, from, spec, context) => {
    try {
      if ('path' in from) {
        let file: ReturnType<typeof startImport> | undefined;
        await endpoint.askFile(id, field, context.signal, (facts) => {
          file = startImport(field, spec, facts, context);
          return file.write;
        });
        if (!file) throw new Error('No file came.');
        return file.finish();
      }
      if (!account)
        throw new Failure(
          'invalid-input',
          `This app cannot import from a URL. Give ${field} a {"path": "…"}.`,
        );
      const { body, ...facts } = await account.download(session, from.url, context.signal);
      const reader = body.getReader();
      try {
        const file = startImport(field, spec, facts, context);
        for (let next = await reader.read(); !next.done; next = await reader.read()) file.write(next.value);
        return file.finish();
      } finally {
        reader.cancel().catch(() => {});
      }
    } catch (error) {
      // The link is still up, or the transfer would have started over.
      const cutShort = error instanceof StreamLost && 'The file changed, or could not be read to its end.';
      const { code, detail } = asFailure(cutShort || error, 'file-failed');
      throw new Failure(code, code === 'file-failed' ? `${detail} The tool did not run.` : detail);
    }
  };

export function execute({ id, tool, args, confirm, budget }: CallMessage, setting: CallSetting): Execution {
  const { gate, endpoint } = setting;
  const blockedBefore = setting.blockedTabs();
  const actions: (() => unknown)[] = [];
  const { value, abort, spoil } = gate.pass({
    tool,
    args,
    confirm: confirm === true,
    caller: 'bridge',
    afterReply: (action) => void actions.push(action),
    fetchFile: fileFetcher(id, setting),
    progress: (done, total, note) => endpoint.tell({ t: 'progress', id, done, total, note }),
  });
  const answer = value.then(async (returned) => {
    const relayed = endpoint.connection.link?.source === 'relay';
    let made: Answer;
    try {
      made = await answerOf(returned, {
        bytes: budget,
        imageBytes: relayed ? limits.relayImageBytes : budget,
      });
    } catch (error) {
      const failure =
        error instanceof Failure
          ? error
          : new Failure('tool-failed', `It ran, but its result could not be read. ${wordsOf(error)}`);
      spoil(failure);
      throw failure;
    }
    if (setting.blockedTabs() > blockedBefore) made.content.push({ type: 'text', text: blockedTabNote });
    if (actions.length > 0) made.after = () => runAfterReply(actions);
    return made;
  });
  return { answer, abort };
}
