// Listens to the console from the start, since the error worth asking about often came before the pairing.

interface ConsoleMessage {
  order: number;
  at: number;
  level: string;
  values: unknown[];
}

/** The latest messages of each level, so that a chatty log cannot push the errors out. */
export type ConsoleRecord = Record<string, ConsoleMessage[]>;

const keptPerLevel = 40;

export function recordConsole(): ConsoleRecord {
  const record: ConsoleRecord = {};
  let order = 0;
  function note(level: string, values: unknown[]): void {
    const message = { order: order++, at: Date.now(), level, values };
    record[level] = [...(record[level] ?? []), message].slice(-keptPerLevel);
  }
  for (const level of ['debug', 'log', 'info', 'warn', 'error'] as const) {
    const original = console[level];
    console[level] = (...values) => {
      note(level, values);
      original(...values);
    };
  }
  addEventListener('error', (event) => note('error', ['Uncaught', event.error ?? event.message]));
  addEventListener('unhandledrejection', (event) => note('error', ['Uncaught (in promise)', event.reason]));
  return record;
}
