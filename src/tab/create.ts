// All that an unpaired page loads. It holds the tools, and wakes the rest only when there is a reason to.
import { handOffParameter, storageKeys } from './names.ts';
import { Registry } from './registry.ts';
import type { Arrival, Runtime } from './runtime.ts';
import type { Tabwire, TabwireOptions, TabwireState, Tool } from './types.ts';

/** What the app has given Tabwire, shared with the parts that load later. */
export interface App {
  options: TabwireOptions;
  readonly registry: Registry;
  publish(state: TabwireState): void;
}

/** The app behind each instance, for `tabwire/testing`. */
export const apps = new WeakMap<Tabwire, App>();

let onThisPage: Tabwire | undefined;

/** Reads Tabwire's parameters from the address, and takes the hand-off's out of it at once. */
function readAddress(): Arrival {
  const url = new URL(location.href);
  const handOff = url.searchParams.get(handOffParameter);
  if (handOff) {
    url.searchParams.delete(handOffParameter);
    history.replaceState(history.state, '', url);
  }
  return { handOff, link: url.searchParams.get('agent') === 'connect' };
}

function holdsGrants(): boolean {
  try {
    return (
      storageKeys.tab() in sessionStorage ||
      Object.keys(localStorage).some((key) => key.startsWith(storageKeys.session))
    );
  } catch {
    // Storage is blocked, so nothing was kept.
    return false;
  }
}

/** A page has one instance. Calling this again, as hot reloading does, returns it with the new options. */
export function createTabwire(options: TabwireOptions): Tabwire {
  if (typeof options?.app !== 'string') throw new TypeError("createTabwire needs your app's name as `app`.");
  const known = onThisPage && apps.get(onThisPage);
  if (onThisPage && known) {
    known.options = options;
    return onThisPage;
  }

  let state: TabwireState = { status: 'unpaired' };
  const listeners = new Set<(state: TabwireState) => void>();
  const app: App = {
    options,
    registry: new Registry(),
    publish(next) {
      state = next;
      for (const listener of listeners) listener(next);
    },
  };

  const inBrowser = typeof document !== 'undefined';
  const arrival = inBrowser ? readAddress() : undefined;
  let runtime: Runtime | undefined;
  const wake = async () => {
    if (!arrival) return;
    const { Runtime } = await import('./runtime.ts');
    runtime ??= new Runtime(app, arrival);
    return runtime;
  };
  /** Starts something that loads on first use, and returns what stops it, loaded or not. */
  const lazily = (load: () => Promise<() => () => void>) => {
    let stop: (() => void) | 'stopped' | undefined;
    if (inBrowser) void load().then((start) => (stop ??= start()));
    return () => {
      if (typeof stop === 'function') stop();
      stop = 'stopped';
    };
  };

  const agent: Tabwire = {
    tool: (tool) => app.registry.add(tool as Tool),
    adoptModelContext: () => () => {},
    openDialog: () => void wake().then((awake) => awake?.openDialog()),
    openSettings: ({ within } = {}) =>
      lazily(async () => {
        const { openSettings } = await import('./ui/settings.tsx');
        return () => openSettings(app.options, within);
      }),
    openTab: (url) => (runtime ? runtime.openTab(url) : inBrowser && window.open(url) ? 'opened' : 'blocked'),
    pause: () => runtime?.setPaused(true),
    resume: () => runtime?.setPaused(false),
    disconnect: () => void (runtime ? runtime.disconnect() : wake().then((awake) => awake?.disconnect())),
    get state() {
      return state;
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
  apps.set(agent, app);

  if (arrival) {
    onThisPage = agent;
    if (arrival.link || arrival.handOff || holdsGrants()) void wake();
    // Another tab has paired, or this page is back from the back/forward cache after one did.
    for (const event of ['storage', 'pageshow'])
      addEventListener(event, () => runtime || (holdsGrants() && wake()));
  }
  return agent;
}
