// The recent calls, for the chip. They stay in this page's memory and go nowhere else.
import type { Clock } from '../../protocol/clock.ts';
import type { Activity } from '../view.ts';
import { inOrder } from './json.ts';

const kept = 100;
const previewLength = 400;
/** A tool may report from a tight loop. After the first few reports, one is taken in each such interval. */
const freeReports = 20;
const reportMs = 50;

type Progress = NonNullable<Extract<Activity['state'], { is: 'running' }>['progress']>;

/** The start of a value's JSON, at a cost that does not grow with the value. */
function preview(value: unknown, room: number): string {
  if (typeof value === 'string')
    return JSON.stringify(value.length > room ? `${value.slice(0, Math.max(room, 0))}…` : value);
  if (typeof value !== 'object' || value === null) return String(value);
  const isList = Array.isArray(value);
  let text = '';
  for (const key of isList ? value.keys() : Object.keys(value)) {
    if (text) text += ', ';
    if (text.length >= room) {
      text += '…';
      break;
    }
    if (!isList) text += `${preview(key, room)}: `;
    text += preview(Reflect.get(value, key), room - text.length - 2);
  }
  return isList ? `[${text}]` : `{${text}}`;
}

export class ActivityLog {
  onChange: () => void = () => {};
  readonly #clock: Clock;
  readonly #entries = new Map<number, Activity>();
  #lastId = 0;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  get recent(): Activity[] {
    return [...this.#entries.values()].map((entry) => ({ ...entry }));
  }

  start({ tool, caller, args }: { tool: string; caller: Activity['caller']; args: unknown }) {
    const id = ++this.#lastId;
    const startedAt = this.#clock.date();
    const entry: Activity = {
      id,
      tool,
      caller,
      arguments: inOrder(preview(args, previewLength)),
      startedAt,
      state: { is: 'running' },
    };
    this.#entries.set(id, entry);
    // A call that is still running stays in sight, however many come after it.
    if (this.#entries.get(id - kept)?.state.is === 'ended') this.#entries.delete(id - kept);
    this.onChange();
    let reports = 0;
    return {
      /** Returns the report in its proper types, or undefined if it is dropped. */
      progress: (done: number, total: unknown, message: unknown): Progress | undefined => {
        if (entry.state.is === 'ended' || !Number.isFinite(done)) return;
        if (reports >= freeReports + Math.abs(this.#clock.date() - startedAt) / reportMs) return;
        reports++;
        const progress = {
          done,
          total: Number.isFinite(total) ? Number(total) : undefined,
          message: typeof message === 'string' ? message.slice(0, previewLength) : undefined,
        };
        entry.state = { is: 'running', progress };
        this.onChange();
        return progress;
      },
      end: (outcome: string) => {
        entry.state = { is: 'ended', outcome, ms: Math.max(0, this.#clock.date() - startedAt) };
        if (id <= this.#lastId - kept) this.#entries.delete(id);
        this.onChange();
      },
    };
  }
}
