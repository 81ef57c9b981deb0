// Keeps what the person does in the interface away from the app's own listeners.

/** The interface has no use for these, so they are stopped on the way down, ahead of the app's capture listeners. */
const captured = ['keydown', 'keypress', 'keyup', 'paste', 'copy', 'cut', 'beforeinput'];
/** These are stopped on the way up. Releases pass, or a drag that ends over the chip would never end. */
const bubbled = ['input', 'click', 'dblclick', 'pointerdown', 'mousedown', 'touchstart', 'wheel', 'focusin'];

export function shield(root: ShadowRoot, signal: AbortSignal | undefined): void {
  // A release belongs to whoever had the press, even if a dialog opened or closed in between.
  const held = new Set<string>();

  function isOurs(event: Event): boolean {
    const { activeElement, body } = document;
    const inside = activeElement === root.host || (activeElement === body && !!root.querySelector(':modal'));
    if (!(event instanceof KeyboardEvent) || event.type === 'keypress') return inside;
    if (event.type === 'keyup') return held.delete(event.code);
    if (event.repeat) return inside || held.has(event.code);
    held[inside ? 'add' : 'delete'](event.code);
    return inside;
  }

  function intercept(event: Event): void {
    if (!isOurs(event)) return;
    event.stopImmediatePropagation();
    if (!(event instanceof KeyboardEvent) || event.type !== 'keydown' || event.isComposing) return;
    // A key that is held down must not answer whatever appears next.
    if (event.repeat && (event.key === 'Enter' || event.key === 'Escape')) event.preventDefault();
    else if (event.key === 'Escape') {
      const target = root.activeElement ?? root.querySelector(':modal');
      const cancel = new Event('cancel', { bubbles: true, cancelable: true });
      if (target?.dispatchEvent(cancel) === false) event.preventDefault();
    }
  }

  for (const type of captured) addEventListener(type, intercept, { capture: true, signal });
  for (const type of bubbled) {
    root.addEventListener(type, (event) => event.stopPropagation(), { passive: true, signal });
  }
}
