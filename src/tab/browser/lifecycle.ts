export interface PageListener {
  /** Its title, address or visibility may be different. */
  changed(): void;
  /** It runs at full speed again, or has its network back. */
  stirred(): void;
  /** It is about to stop running, while the browser goes on answering for its sockets. */
  frozen(): void;
  left(): void;
  /** It is back from the back/forward cache. */
  returned(): void;
  storageChanged(): void;
}

export function watchPage(listener: PageListener): void {
  // Between `pagehide` and `pageshow`, another page of this tab owns the pairing.
  let here = true;
  const stirred = () => here && listener.stirred();

  addEventListener('pagehide', () => {
    here = false;
    listener.left();
  });
  addEventListener('pageshow', ({ persisted }) => {
    here = true;
    if (persisted) listener.returned();
  });
  document.addEventListener('freeze', listener.frozen);
  document.addEventListener('resume', stirred);
  addEventListener('online', stirred);
  addEventListener('storage', listener.storageChanged);
  document.addEventListener('visibilitychange', () => {
    listener.changed();
    if (!document.hidden) stirred();
  });
  new MutationObserver(listener.changed).observe(document.head, {
    subtree: true,
    childList: true,
    characterData: true,
  });
  // Without the Navigation API, a change of address is noticed at the next heartbeat.
  globalThis.navigation?.addEventListener('currententrychange', listener.changed);
}
