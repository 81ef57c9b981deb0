// Puts the boxes of a copied page where they were measured. A copy cannot be scrolled, and the fixed
// heights in it stop margins from collapsing, so left to itself a long page would drift.
import { drawnChildren, isElement } from './private.ts';

export type Styled = Element & ElementCSSInlineStyle;

/** Important, so that these win over the logical properties that the copy also holds. */
export function restyle({ style }: Styled, properties: Record<string, string | number>): void {
  for (const [name, value] of Object.entries(properties)) {
    style.setProperty(name, typeof value === 'number' ? `${value}px` : value, 'important');
  }
}

export const overlaps = (a: DOMRect, b: DOMRect): boolean =>
  a.right > b.left && a.left < b.right && a.bottom > b.top && a.top < b.bottom;

function rectsOf(node: Node): DOMRect[] {
  if (isElement(node)) return [...node.getClientRects()];
  const range = new Range();
  range.selectNodeContents(node);
  return [...range.getClientRects()];
}

const isText = (node: Node): boolean => node.nodeType === Node.TEXT_NODE && /\S/.test(node.nodeValue ?? '');
const isOutOfFlow = ({ position }: CSSStyleDeclaration) => position === 'absolute' || position === 'fixed';

/** The text and elements that this element lays out. */
function boxesIn(element: Element): Node[] {
  return drawnChildren(element).flatMap((child) => {
    if (!isElement(child)) return isText(child) ? child : [];
    const style = getComputedStyle(child);
    if (style.display === 'contents') return boxesIn(child);
    return style.display === 'none' || isOutOfFlow(style) ? [] : child;
  });
}

function hasGeneratedBox(element: Element): boolean {
  return ['::before', '::after'].some((pseudo) => {
    const style = getComputedStyle(element, pseudo);
    return style.content !== 'none' && !isOutOfFlow(style) && style.height !== '0px';
  });
}

const ownLayout = 'button, details, fieldset, select, textarea, svg, svg *, math';
const containers = /^(block|flow-root|flex|grid|inline|table(?!-cell|-column).*)$/;

/** Whether each child is one upright box, which measurement alone can place. */
export function isMeasurable(element: Element, pinned = false): boolean {
  const { display } = getComputedStyle(element);
  if (!containers.test(display) || element.matches(ownLayout) || hasGeneratedBox(element)) return false;
  const { width, height } = element.getBoundingClientRect();
  const { offsetWidth, offsetHeight } = element as HTMLElement;
  if (!(Math.abs(width - offsetWidth) <= 1 && Math.abs(height - offsetHeight) <= 1)) return false;

  // Once pinned, a link around a picture is no longer part of the line that placed the picture.
  let blocks = pinned && display === 'inline' && element.childElementCount > 0;
  for (const box of boxesIn(element)) {
    const style = isElement(box) ? getComputedStyle(box) : undefined;
    if (style && style.float !== 'none') return false;
    if (rectsOf(box).length > 1 && !(isElement(box) && isMeasurable(box))) return false;
    blocks ||= !!style && (!style.display.startsWith('inline') || isMeasurable(box as Element));
  }
  return blocks;
}

/** Makes the copy one grid cell, in which `pin` stacks its children. */
export function makeBoard(copy: Styled): void {
  restyle(copy, { display: 'grid', 'grid-template': '100% / 100%', 'place-content': 'start', gap: 0 });
}

function contentOrigin(element: Element): DOMPoint {
  const { left, top } = element.getBoundingClientRect();
  const style = getComputedStyle(element);
  const sum = (side: string) =>
    Number.parseFloat(style.getPropertyValue(`border-${side}-width`)) +
    Number.parseFloat(style.getPropertyValue(`padding-${side}`));
  return new DOMPoint(left + sum('left'), top + sum('top'));
}

/** Places the copy of a box in the board of `container`. Text comes back wrapped. */
export function pin(original: Node, copy: Node, container: Element): Node {
  const style = isElement(original) ? getComputedStyle(original) : undefined;
  if (style ? style.display === 'contents' || isOutOfFlow(style) : !isText(original)) return copy;
  const rect = isElement(original) ? original.getBoundingClientRect() : rectsOf(original)[0];
  if (!rect) return copy;
  const box = style ? (copy as Styled) : document.createElement('span');
  if (!style) box.append(copy);

  let { width, height } = rect;
  if (style && [style.transform, style.translate, style.rotate, style.scale].some((is) => is !== 'none')) {
    // Whatever the transform, the middle of the box is the middle of its bounds.
    const { a, b, c, d } = new DOMMatrix(style.transform);
    ({ offsetWidth: width = width, offsetHeight: height = height } = original as HTMLElement);
    restyle(box, {
      transform: `matrix(${[a, b, c, d, 0, 0]})`,
      'transform-origin': 'center',
      translate: 'none',
    });
  }
  const origin = contentOrigin(container);
  const [left, top] = [
    rect.left + (rect.width - width) / 2 - origin.x,
    rect.top + (rect.height - height) / 2 - origin.y,
  ];
  restyle(box, {
    'grid-area': '1 / 1',
    'place-self': 'start left',
    'box-sizing': 'border-box',
    margin: `${top}px 0 0 ${left}px`,
    'max-width': 'none',
    'max-height': 'none',
    width,
    height,
  });

  if (!style || (style.display === 'inline' && box.style.display !== 'grid')) {
    const around = style ? Number.parseFloat(style.paddingTop) + Number.parseFloat(style.paddingBottom) : 0;
    restyle(box, { 'line-height': height - around, 'text-wrap-mode': 'nowrap', 'text-indent': 0 });
  }
  if (!style) return box;
  // The measurement includes what `relative` and `sticky` did.
  if (style.position !== 'static') restyle(box, { position: 'relative', inset: 0 });
  else if (!/flex|grid/.test(getComputedStyle(container).display)) restyle(box, { 'z-index': 'auto' });
  if (style.display === 'table-cell') {
    const alignments: Record<string, string> = { middle: 'center', bottom: 'end' };
    restyle(box, { 'align-content': alignments[style.verticalAlign] ?? 'start' });
  }
  return box;
}

const flowProperties =
  /^(display|flex-(direction|wrap)|grid-(template|auto)-|(row|column)-gap|align-|justify-)/;

/** Scrolls the copy of an element that is not measurable. A margin, unlike a transform, leaves fixed boxes alone. */
export function scrollByMargin(original: Element, copy: Styled): void {
  const style = getComputedStyle(original);
  const content = document.createElement('div');
  for (const name of style)
    if (flowProperties.test(name)) content.style.setProperty(name, style.getPropertyValue(name));
  restyle(content, {
    margin: `${-original.scrollTop}px 0 0 ${-original.scrollLeft}px`,
    width:
      original.clientWidth - Number.parseFloat(style.paddingLeft) - Number.parseFloat(style.paddingRight),
  });
  content.append(...copy.childNodes);
  copy.append(content);
  restyle(copy, { display: style.display.startsWith('inline') ? 'inline-block' : 'block' });
}

/** An absolute box moves with the scrolling of the element that it is positioned in. */
export function scrollAbsolute(original: Element, copy: Styled): void {
  const style = getComputedStyle(original);
  const holder = (original as HTMLElement).offsetParent;
  if (style.position !== 'absolute' || !holder || holder === holder.ownerDocument.scrollingElement) return;
  if (!holder.scrollTop && !holder.scrollLeft) return;
  restyle(copy, {
    'margin-top': Number.parseFloat(style.marginTop) - holder.scrollTop,
    'margin-left': Number.parseFloat(style.marginLeft) - holder.scrollLeft,
    'margin-right': Number.parseFloat(style.marginRight) + holder.scrollLeft,
  });
}
