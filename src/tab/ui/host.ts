// The <tabwire-ui> element, and its place in the page.
import { shield } from './shield.ts';
import base from './styles/base.css';

/** Constructed stylesheets need nothing from the page's Content-Security-Policy. */
export function addStyles(root: ShadowRoot, css: string): void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  root.adoptedStyleSheets.push(sheet);
}

export function createRoot(css: string, signal?: AbortSignal): ShadowRoot {
  const root = document.createElement('tabwire-ui').attachShadow({ mode: 'open' });
  addStyles(root, base + css);
  shield(root, signal);
  return root;
}

/**
 * Keeps the host usable, and calls `moved` after each move. A modal dialog makes everything outside it
 * inert, the top layer included, so the host follows the app's topmost one. Otherwise it stands beside
 * <body>, whose children some routers replace and some modal libraries hide.
 */
export function keepOnTop(host: Element, moved: () => void): void {
  let modals: Element[] = [];

  function place(): void {
    const open = [...document.querySelectorAll('dialog:modal')];
    // The page does not reveal the order of the top layer, so keep them in the order they were seen to open.
    modals = [...new Set([...modals, ...open])].filter((modal) => open.includes(modal));
    const parent = modals.at(-1) ?? document.documentElement;
    if (host.parentNode === parent) return;
    parent.append(host);
    removals.disconnect();
    removals.observe(document.documentElement, { childList: true, subtree: modals.length > 0 });
    moved();
  }

  const removals = new MutationObserver(() => host.isConnected || place());
  new MutationObserver(place).observe(document, { subtree: true, attributeFilter: ['open'] });
  place();
}
