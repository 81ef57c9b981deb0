import { useSyncExternalStore } from 'react';

/** A value that lives outside React, and that components can follow. */
export function createStore<Value>(initial: Value) {
  let value = initial;
  const listeners = new Set<() => void>();
  return {
    get: () => value,
    set(next: Value) {
      value = next;
      for (const listener of listeners) listener();
    },
    subscribe(listener: () => void) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
  };
}

export type Store<Value> = ReturnType<typeof createStore<Value>>;

export const useStore = <Value>({ subscribe, get }: Store<Value>) => useSyncExternalStore(subscribe, get);
