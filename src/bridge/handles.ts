// Some clients give up on a call after a minute. One that is still running before then answers with a handle.
import type { Cancel, Clock } from '../protocol/clock.ts';
import { Failure } from '../protocol/failure.ts';
import { limits } from '../protocol/limits.ts';
import { type Job, jobOf, jsonReply, type Reply } from './reply.ts';

export class Handles {
  readonly #clock: Clock;
  readonly #parked = new Map<string, { job: Job; cancelExpiry?: Cancel }>();
  #last = 0;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** A job that answers in time: with the result of `job`, or with a handle to it. */
  timely(job: Job, known?: string): Job {
    const timely: Job = {
      cancel: () => job.cancel(),
      result: new Promise<Reply>((resolve, reject) => {
        let waiting = true;
        const cancelTimer = this.#clock.after(limits.replyMs, () => {
          waiting = false;
          job.onProgress = undefined;
          const handle = known ?? this.#park(job);
          resolve(
            jsonReply({
              status: 'running',
              handle,
              next: 'Call tool_wait with this handle. Do not call the tool again.',
            }),
          );
        });
        const settle =
          <Outcome>(deliver: (outcome: Outcome) => void) =>
          (outcome: Outcome) => {
            if (!waiting) return;
            cancelTimer();
            if (known) this.#drop(known);
            deliver(outcome);
          };
        job.result.then(settle(resolve), settle(reject));
      }),
    };
    job.onProgress = (progress) => timely.onProgress?.(progress);
    return timely;
  }

  wait(handle: string, cancel: boolean): Job {
    const job = this.#parked.get(handle)?.job;
    if (!job) throw new Failure('unknown-handle');
    if (!cancel) return this.timely(job, handle);
    job.cancel();
    this.#drop(handle);
    const stopped = (error: Failure) => {
      if (error.code !== 'cancelled') throw error;
      return jsonReply({
        status: 'stopped',
        note: 'The tool was told to stop. It may have done part of its work.',
      });
    };
    return jobOf(job.result.catch(stopped));
  }

  #park(job: Job): string {
    const handle = `h${++this.#last}`;
    const entry: { job: Job; cancelExpiry?: Cancel } = { job };
    this.#parked.set(handle, entry);
    const expire = () => {
      if (this.#parked.has(handle))
        entry.cancelExpiry = this.#clock.after(limits.handleMs, () => this.#drop(handle));
    };
    job.result.then(expire, expire);
    return handle;
  }

  #drop(handle: string): void {
    this.#parked.get(handle)?.cancelExpiry?.();
    this.#parked.delete(handle);
  }
}
