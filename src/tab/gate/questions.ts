// Questions to the person, one at a time. One that is withdrawn is gone, so a late click runs nothing.
import { type Clock, stopwatch } from '../../protocol/clock.ts';
import { Failure } from '../../protocol/failure.ts';
import { limits } from '../../protocol/limits.ts';
import type { Question } from '../view.ts';

type Asked = Omit<Question, 'id' | 'queued'>;

export class Questions {
  readonly #clock: Clock;
  readonly #changed: () => void;
  readonly #queue = new Map<number, { asked: Asked; answer(allow: boolean): void }>();
  #lastId = 0;

  constructor(clock: Clock, changed: () => void) {
    this.#clock = clock;
    this.#changed = changed;
  }

  get first(): Question | undefined {
    const [first] = this.#queue;
    return first && { ...first[1].asked, id: first[0], queued: this.#queue.size - 1 };
  }

  ask(asked: Asked, signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      if (this.#queue.size >= limits.questions)
        throw new Failure('busy', `${limits.questions} questions await the person.`);
      const id = ++this.#lastId;
      const age = stopwatch(this.#clock);
      const settle = (refusal?: unknown) => {
        if (!this.#queue.delete(id)) return;
        cancelTimer();
        this.#changed();
        if (refusal) reject(refusal);
        else resolve();
      };
      const cancelTimer = this.#clock.after(limits.questionMs, () => settle(new Failure('unanswered')));
      signal.addEventListener('abort', () => settle(signal.reason));
      this.#queue.set(id, {
        asked,
        // Timers stand still while a laptop sleeps.
        answer: (allow) =>
          settle(
            !allow ? new Failure('human-denied') : age() > limits.questionMs && new Failure('unanswered'),
          ),
      });
      this.#changed();
    });
  }

  answer(id: number, allow: boolean): void {
    this.#queue.get(id)?.answer(allow);
  }
}
