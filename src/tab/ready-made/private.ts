// What a screenshot must not show.

/** A password that the person has chosen to reveal is a text field, but keeps its `autocomplete`. */
const secrets = ['current-password', 'new-password', 'one-time-code', 'cc-number', 'cc-csc'];
const selector = [
  '[data-tabwire-private]',
  'input[type=password i]',
  ...secrets.map((name) => `[autocomplete~=${name} i]`),
  // The settings panel may be showing a new key.
  'tabwire-ui',
].join();

export const isPrivate = (element: Element): boolean => element.matches(selector);

export const maskColour = '#8c8c8c';

export const isElement = (node: Node): node is Element => node.nodeType === Node.ELEMENT_NODE;

/** The children that are drawn, which shadow roots and slots make differ from `childNodes`. */
export function drawnChildren(element: Element): Node[] {
  const assigned = element.localName === 'slot' ? (element as HTMLSlotElement).assignedNodes() : [];
  return assigned.length > 0 ? assigned : [...(element.shadowRoot ?? element).childNodes];
}

/** The element and all that it is drawn inside, up to the root. */
export function lineage(element: Element): Element[] {
  const parent = element.assignedSlot ?? element.parentElement ?? (element.parentNode as ShadowRoot)?.host;
  return parent ? [element, ...lineage(parent)] : [element];
}

/** Null for a frame of another origin. */
export const documentIn = (element: Element): Document | null =>
  (element as HTMLIFrameElement).contentDocument ?? null;
