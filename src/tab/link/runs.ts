// The calls that this page load has been sent. No id runs twice, and each outcome is kept until the
// bridge has acknowledged it, so that a call which is sent again after a drop gets its first answer.
import type { Channel, Source } from '../../protocol/channel.ts';
import { asFailure, Failure, messageOf } from '../../protocol/failure.ts';
import type { Attachment, Tagged, ToBridge, ToTab } from '../../protocol/messages.ts';

export type CallMessage = Tagged<ToTab, 'call'>;

export interface Answer extends Pick<Tagged<ToBridge, 'result'>, 'content' | 'structured' | 'isError'> {
  /** `read` is called again if the answer has to be sent again. */
  attachments?: (Omit<Attachment, 'stream'> & { read(): Source })[] | undefined;
  /** Runs once the bridge has the answer. */
  after?: (() => Promise<void>) | undefined;
}

export interface Execution {
  /** Rejects with a `Failure`. */
  answer: Promise<Answer>;
  abort(why: Failure): void;
}

type Run = { is: 'running'; execution: Execution } | { is: 'done'; outcome: Answer | Failure };

export class Runs {
  readonly #runs = new Map<number, Run>();
  readonly #channel: () => Channel<ToBridge> | undefined;
  readonly #execute: (call: CallMessage) => Execution;

  constructor(channel: () => Channel<ToBridge> | undefined, execute: (call: CallMessage) => Execution) {
    this.#channel = channel;
    this.#execute = execute;
  }

  get size(): number {
    return this.#runs.size;
  }

  call(call: CallMessage): void {
    const { id } = call;
    const known = this.#runs.get(id);
    if (known) {
      if (known.is === 'done') this.#send(id, known.outcome);
      return;
    }
    const running: Run = { is: 'running', execution: this.#execute(call) };
    this.#runs.set(id, running);
    const finish = (outcome: Answer | Failure) => {
      if (this.#runs.get(id) !== running) return this.#runAfter(outcome);
      this.#runs.set(id, { is: 'done', outcome });
      this.#send(id, outcome);
    };
    running.execution.answer.then(finish, (error) => finish(asFailure(error, 'tool-failed')));
  }

  /** The bridge has the answer, or no longer wants it. Either way it never sends this id again. */
  release(id: number): void {
    const run = this.#runs.get(id);
    this.#runs.delete(id);
    if (run?.is === 'running') run.execution.abort(new Failure('cancelled'));
    if (run?.is === 'done') this.#runAfter(run.outcome);
  }

  keepOnly(open: number[]): void {
    const wanted = new Set(open);
    for (const id of this.#runs.keys()) if (!wanted.has(id)) this.release(id);
  }

  /** The link has been down for longer than the bridge waits. The ids stay, in case it is still waiting. */
  giveUp(): void {
    for (const run of this.#runs.values()) {
      if (run.is === 'running') run.execution.abort(new Failure('cancelled', 'The tab lost its connection.'));
      else this.#runAfter(run.outcome);
    }
  }

  #runAfter(outcome: Answer | Failure): void {
    if (outcome instanceof Failure || !outcome.after) return;
    const { after } = outcome;
    outcome.after = undefined;
    void after().then(() => this.#channel()?.send({ t: 'ready' }));
  }

  #send(id: number, outcome: Answer | Failure): void {
    const channel = this.#channel();
    if (!channel) return;
    if (outcome instanceof Failure) {
      channel.send({ t: 'failed', id, code: outcome.code, detail: outcome.detail });
      return;
    }
    const { content, structured, isError, after } = outcome;
    const attachments = outcome.attachments?.map(({ read, ...rest }) => ({
      ...rest,
      stream: channel.pour(read()),
    }));
    try {
      channel.send({ t: 'result', id, content, structured, isError, attachments, leaving: after && true });
    } catch (error) {
      const code = error instanceof Failure ? error.code : 'tool-failed';
      channel.send({
        t: 'failed',
        id,
        code,
        detail: `The tool ran, but its result cannot be sent. ${messageOf(error)}`,
      });
    }
  }
}
