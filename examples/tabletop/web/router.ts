// Shows the page for an address once its data is in, so that no page has a loading state.
import type { ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { createStore } from './store.ts';

interface Routes {
  /** `leave` aborts when the tab moves on. */
  load(path: string, leave: AbortSignal): Promise<ReactNode>;
  failed(error: Error): ReactNode;
}

export const page = createStore<ReactNode>(null);
let routes: Routes;
let current = new AbortController();

export function startRouter(given: Routes) {
  routes = given;
  addEventListener('popstate', showAddress);
  // A page that waits in the back-forward cache must not hold on to an edit lease.
  addEventListener('pagehide', () => current.abort());
  addEventListener('pageshow', (event) => event.persisted && showAddress());
  showAddress();
}

/** Resolves when the new page is up and its tools are offered. If it cannot load, the tab stays where it is. */
export async function navigate(path: string) {
  if (path === location.pathname) return;
  await show(path, () => history.pushState(null, '', path));
}

function showAddress() {
  show(location.pathname).catch((error) => {
    current.abort();
    page.set(routes.failed(error));
  });
}

let latest: AbortController | undefined;

async function show(path: string, arrive?: () => void) {
  const next = new AbortController();
  latest = next;
  const element = await routes.load(path, next.signal);
  if (latest !== next) return next.abort();
  current.abort();
  current = next;
  arrive?.();
  flushSync(() => page.set(element));
}
