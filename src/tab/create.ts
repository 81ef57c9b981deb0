// All that an unpaired page loads. It holds the tools, and wakes the rest only when there is a reason to.

import type { Effect } from '../protocol/tools.ts';
import { handOffParameter, storageKeys } from './names.ts';
import { type ConsoleRecord, recordConsole } from './ready-made/record.ts';
import { Registry } from './registry.ts';
import type { Arrival, Runtime } from './runtime.ts';
import type { Tabwire, TabwireOptions, TabwireState, Tool } from './types.ts';

/** What the app has given Tabwire, shared with the parts that load later. */
export interface App {
  options: TabwireOptions;
  readonly registry: Registry;
  /** Present while the page's WebMCP tools are to be offered. */
  adoption?: { effects?: Record<string, Effect> } | undefined;
  console?: ConsoleRecord;
  /** Set once Tabwire is awake. Brings the tools that it adds into line with `options` and `adoption`. */
  refresh?(): Promise<void>;
  /** The runtime once it has loaded, or a test's stand-in for it. */
  runtime?: Pick<Runtime, 'openDialog' | 'openTab' | 'setPaused' | 'disconnect'> | undefined;
  state: TabwireState;
  readonly listeners: Set<(state: TabwireState) => void>;
  publish(state: TabwireState): void;
}

let onThisPage: [App, Tabwire] | undefined;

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

function configure(app: App, options: TabwireOptions): void {
  app.options = options;
  if (options.console && typeof document !== 'undefined') app.console ??= recordConsole();
  void app.refresh?.();
}

/** A page has one instance. Calling this again, as hot reloading does, returns it with the new options. */
export function createTabwire(options: TabwireOptions): Tabwire {
  if (typeof options?.app !== 'string') throw new TypeError("createTabwire needs your app's name as `app`.");
  if (onThisPage) {
    configure(onThisPage[0], options);
    return onThisPage[1];
  }

  const listeners = new Set<(state: TabwireState) => void>();
  const app: App = {
    options,
    registry: new Registry(),
    state: { status: 'unpaired' },
    listeners,
    publish(next) {
      app.state = next;
      for (const listener of listeners) listener(next);
    },
  };
  configure(app, options);

  const inBrowser = typeof document !== 'undefined';
  const arrival = inBrowser ? readAddress() : undefined;
  const wake = async () => {
    if (app.runtime || !arrival) return app.runtime;
    const { Runtime, offerOwnTools } = await import('./awake.ts');
    // Before a bridge hears of this page, so that a reload does not change the list of tools.
    await offerOwnTools(app);
    app.runtime ??= new Runtime(app, arrival);
    return app.runtime;
  };

  const agent: Tabwire = {
    tool: (tool) => app.registry.add(tool as Tool),
    adoptModelContext(given) {
      const adoption = { ...given };
      app.adoption = adoption;
      void app.refresh?.();
      return () => {
        if (app.adoption === adoption) app.adoption = undefined;
        void app.refresh?.();
      };
    },
    openDialog: () => void wake().then((awake) => awake?.openDialog()),
    openSettings({ within } = {}) {
      let close: (() => void) | undefined;
      if (inBrowser) {
        void import('./ui/settings.tsx').then(
          ({ openSettings }) => (close ??= openSettings(app.options, within)),
        );
      }
      return () => {
        close?.();
        close = () => {};
      };
    },
    openTab: (url) =>
      app.runtime ? app.runtime.openTab(url) : inBrowser && window.open(url) ? 'opened' : 'blocked',
    pause: () => app.runtime?.setPaused(true),
    resume: () => app.runtime?.setPaused(false),
    disconnect: () =>
      void (app.runtime ? app.runtime.disconnect() : wake().then((awake) => awake?.disconnect())),
    get state() {
      return app.state;
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
  // For `tabwire/testing`.
  Object.defineProperty(agent, Symbol.for('tabwire'), { value: app });

  if (arrival) {
    onThisPage = [app, agent];
    if (arrival.link || arrival.handOff || holdsGrants()) void wake();
    // Another tab has paired, or this page is back from the back/forward cache after one did.
    for (const event of ['storage', 'pageshow']) addEventListener(event, () => holdsGrants() && wake());
  }
  return agent;
}
