// Steers modern-screenshot's copy of a document: what is left out, what is replaced, and where boxes go.
import {
  isMeasurable,
  makeBoard,
  overlaps,
  pin,
  restyle,
  type Styled,
  scrollAbsolute,
  scrollByMargin,
} from './layout.ts';
import { drawnChildren, isElement, isPrivate, lineage } from './private.ts';
import { blank, copyFormState, picture, pixelsOf } from './stand-ins.ts';

export interface Scene {
  root: Element;
  /** In the viewport's coordinates. */
  area: DOMRect;
  scale: number;
  /** With a panel, nothing beside or above it is drawn. */
  panel?: Element | undefined;
}

/** An element that is being copied. */
interface Level {
  original: Element;
  /** The element whose board its children are pinned to, if they are. */
  board: Element | undefined;
  /** In order. The library copies those that have no stand-in. */
  children: { original: Node; standIn?: Styled }[];
}

const media = 'img, canvas, video';
const frames = 'iframe, frame, object, embed';
const copied = ['http://www.w3.org/1999/xhtml', 'http://www.w3.org/2000/svg'];

export class PageCopy {
  /** Frames in view, and the pictures that await their content. */
  readonly frames: [Element, HTMLImageElement][] = [];
  /** Copies of modal dialogs and popovers, each after its backdrop. They belong above everything else. */
  readonly topLayer: Styled[] = [];
  /** Pictures in view that the browser does not let this page read. */
  unreadable = 0;
  readonly #scene: Scene;
  readonly #inView = new Set<Element>();
  readonly #aroundPanel: Set<Element>;
  readonly #levels: Level[] = [];

  constructor(scene: Scene) {
    this.#scene = scene;
    this.#aroundPanel = new Set(scene.panel ? lineage(scene.panel).slice(1) : []);
    this.#survey(scene.panel ?? scene.root);
    for (const element of this.#aroundPanel) this.#inView.add(element);
    this.#open(scene.root);
  }

  /** Called before each node is copied. */
  readonly filter = (node: Node): boolean => {
    const level = this.#levels.at(-1) as Level;
    // The library skips slots, and comes straight to what they hold.
    const { assignedSlot } = node as Element | Text;
    if (assignedSlot && isPrivate(assignedSlot)) return false;
    if (!isElement(node)) {
      if (node.nodeType !== Node.TEXT_NODE) return false;
      level.children.push({ original: node });
      return true;
    }
    const standIn = this.#standIn(node, level);
    if (standIn === 'none') return false;
    level.children.push({ original: node, ...(standIn && { standIn }) });
    if (!standIn) this.#open(node);
    return !standIn;
  };

  /** Called after an element has been copied, with its children. */
  readonly finish = (node: Node): void => {
    const { original, board, children } = this.#levels.pop() as Level;
    const copy = node as Styled;
    if (!copied.includes(original.namespaceURI ?? '')) return;
    const copies = [...copy.childNodes].values();
    copy.replaceChildren();
    for (const child of children) {
      const made = child.standIn ?? (copies.next().value as Node);
      if (isElement(child.original) && this.#lift(child.original, made as Styled)) continue;
      if (isElement(child.original)) scrollAbsolute(child.original, made as Styled);
      copy.append(board ? pin(child.original, made, board) : made);
    }
    copyFormState(original, copy);
    const parent = this.#levels.at(-1)?.original;
    // What stands beside a panel is copied only for the shapes that it defines.
    if (parent && this.#aroundPanel.has(parent) && !this.#inView.has(original))
      restyle(copy, { opacity: '0' });
    if (board === original) makeBoard(copy);
    this.#clip(original, copy, board === original);
  };

  /** Styles are slow to copy and boxes quick to measure, so only what is in view gets copied. */
  #survey(element: Element): boolean {
    let seen = overlaps(element.getBoundingClientRect(), this.#scene.area);
    for (const child of drawnChildren(element)) if (isElement(child) && this.#survey(child)) seen = true;
    if (seen) this.#inView.add(element);
    return seen;
  }

  #open(original: Element): void {
    const passesOn = getComputedStyle(original).display === 'contents';
    const outer = this.#levels.at(-1)?.board;
    const board = passesOn ? outer : isMeasurable(original, !!outer) ? original : undefined;
    this.#levels.push({ original, board, children: [] });
  }

  /** Undefined leaves the element to the library. */
  #standIn(element: Element, { original: parent, board }: Level): Styled | 'none' | undefined {
    const secret = isPrivate(element);
    if (element.localName === 'option' || element.localName === 'optgroup')
      return secret ? 'none' : undefined;
    // Shapes refer to definitions that are never in view themselves.
    if (parent.closest('svg') && !parent.closest('foreignObject')) return secret ? 'none' : undefined;
    const { display, position } = getComputedStyle(element);
    const holdsDefinitions = () => element.matches('svg:has(defs, symbol), :has(svg defs, svg symbol)');
    if (!secret && !this.#inView.has(element) && holdsDefinitions()) return;
    if (display === 'none' || element.localName === 'source') return 'none';
    if (secret && (display === 'contents' || element.localName === 'tabwire-ui')) {
      return board || display === 'contents' ? 'none' : blank(element, false);
    }

    if (!this.#inView.has(element)) {
      if (board || position === 'absolute' || position === 'fixed') return 'none';
      const flows = /^(inline|contents|table-.*|list-item|ruby.*)$/.test(display);
      const replaced = element.matches(`${media}, ${frames}`);
      const besidePanel = this.#aroundPanel.has(parent);
      return flows && !replaced && !secret && !besidePanel ? undefined : blank(element, false);
    }
    if (secret) return blank(element, true);
    if (element.matches(frames)) {
      const image = picture(element);
      this.frames.push([element, image]);
      return image;
    }
    if (element.matches(media)) return this.#snapshot(element);
  }

  #snapshot(element: Element): Styled | undefined {
    try {
      const src = pixelsOf(element, this.#scene.scale) ?? (element as HTMLVideoElement).poster;
      return src ? Object.assign(picture(element), { src }) : blank(element, false);
    } catch {
      // The library asks for an image again, with CORS.
      if (element.localName === 'img') return;
      this.unreadable++;
      return blank(element, true);
    }
  }

  #lift(original: Element, copy: Styled): boolean {
    copy.removeAttribute('popover');
    if (!original.matches(':modal, :popover-open')) return false;
    const backdrop = document.createElement('div');
    const above = { 'z-index': '2147483647' };
    const { backgroundColor, backdropFilter } = getComputedStyle(original, '::backdrop');
    restyle(backdrop, { ...above, position: 'fixed', inset: 0, background: backgroundColor });
    restyle(backdrop, { 'backdrop-filter': backdropFilter });
    // The frame that receives it is not scrolled, so its place in the viewport will do.
    const { position, top, left } = getComputedStyle(original);
    const { scrollX = 0, scrollY = 0 } =
      (position === 'absolute' && original.ownerDocument.defaultView) || {};
    restyle(copy, { ...above, position: 'fixed' });
    restyle(copy, { top: Number.parseFloat(top) - scrollY, left: Number.parseFloat(left) - scrollX });
    this.topLayer.push(backdrop, copy);
    return true;
  }

  #clip(original: Element, copy: Styled, measured: boolean): void {
    const { documentElement, body, scrollingElement } = original.ownerDocument;
    // The body hands its overflow to the viewport, unless the root has one of its own.
    const isViewport =
      original === documentElement ||
      (original === body && getComputedStyle(documentElement).overflow === 'visible');
    const scrolled = original !== scrollingElement && (original.scrollTop || original.scrollLeft);
    if (scrolled && !isViewport && !measured && original.localName !== 'textarea') {
      scrollByMargin(original, copy);
    }
    if (isViewport || this.#aroundPanel.has(original)) restyle(copy, { overflow: 'visible' });
    else if (/auto|scroll/.test(getComputedStyle(original).overflow)) {
      // A scroll bar would be drawn at its start, wherever it really is.
      const { offsetWidth: width, offsetHeight: height } = original as HTMLElement;
      restyle(copy, { overflow: 'hidden' });
      if (width) restyle(copy, { 'box-sizing': 'border-box', width, height });
    }
  }
}
