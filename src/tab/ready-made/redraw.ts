// Draws a part of the page from its elements. It needs no permission, and works in a hidden tab.
import { createContext, destroyContext, domToForeignObjectSvg } from 'modern-screenshot';
import { ToolError } from '../tool-error.ts';
import { embeddedFonts } from './fonts.ts';
import { restyle, type Styled } from './layout.ts';
import { PageCopy, type Scene } from './page-copy.ts';
import { documentIn, isPrivate, maskColour } from './private.ts';

export interface Drawing {
  canvas: HTMLCanvasElement;
  /** How many pictures and frames could not be read. */
  unreadable: number;
}

/** A page's text can hold these, and XML cannot. */
const notInXml = /[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;
const fetchMs = 5000;
const greyPixel = `data:image/svg+xml,${encodeURIComponent(
  `<svg xmlns="http://www.w3.org/2000/svg"><rect width="100%" height="100%" fill="${maskColour}"/></svg>`,
)}`;

export const isClear = ({ backgroundColor, backgroundImage }: CSSStyleDeclaration): boolean =>
  backgroundColor === 'rgba(0, 0, 0, 0)' && backgroundImage === 'none';

/** The colour behind a page that sets none. */
export function canvasColour(root: Element): string {
  const schemes = `${getComputedStyle(root).colorScheme} ${
    root.querySelector<HTMLMetaElement>('meta[name=color-scheme]')?.content
  }`;
  const dark =
    /dark/.test(schemes) && (!/light/.test(schemes) || matchMedia('(prefers-color-scheme: dark)').matches);
  return dark ? '#121212' : '#fff';
}

/** Stands for the viewport: it holds the scrolled root, the fixed boxes and the top layer. */
function framed(root: Styled, { root: original, area, panel }: Scene, topLayer: Styled[]): Styled {
  const { innerWidth: width, innerHeight: height } = original.ownerDocument.defaultView ?? window;
  const bounds = original.getBoundingClientRect();
  const frame = document.createElement('div');
  restyle(frame, { width, height, transform: `translate(${-area.x}px, ${-area.y}px)` });
  // Clipping is what makes sticky boxes stick, but a panel may lie outside the viewport.
  if (!panel) restyle(frame, { overflow: 'hidden' });
  restyle(root, {
    position: 'relative',
    inset: `${bounds.top}px auto auto ${bounds.left}px`,
    width: bounds.width,
    height: bounds.height,
  });
  frame.append(root, ...topLayer);

  // The background of the root, or else of the body, covers the whole viewport.
  const ground = isClear(getComputedStyle(original)) ? root.querySelector('body') : root;
  const sheet = document.createElement('div');
  for (const name of ground?.style ?? []) {
    if (name.startsWith('background-'))
      sheet.style.setProperty(name, ground?.style.getPropertyValue(name) ?? '');
  }
  restyle(sheet, { position: 'absolute', inset: 0 });
  const both = document.createElement('div');
  both.append(sheet, frame);
  return both;
}

/** Not `decode()`, which waits for a frame that a hidden tab never draws. */
function load(svg: SVGElement): Promise<HTMLImageElement> {
  const xml = new XMLSerializer().serializeToString(svg).replace(notInXml, '');
  return new Promise((resolve, reject) => {
    const image = new Image();
    image.onload = () => resolve(image);
    image.onerror = () =>
      reject(
        new ToolError(
          'The browser would not draw the page. If the app has a Content-Security-Policy, its img-src needs data:.',
        ),
      );
    image.src = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(xml)}`;
  });
}

export async function redraw(scene: Scene): Promise<Drawing> {
  const { root, area, scale } = scene;
  const fonts = await embeddedFonts(root.ownerDocument, fetchMs);
  const page = new PageCopy(scene);
  // Given the root, the library would wait for every image in the page, lazy ones included.
  const context = await createContext<Element>(root.ownerDocument.createElement('div'), {
    width: area.width,
    height: area.height,
    timeout: fetchMs,
    font: false,
    filter: page.filter,
    onCloneEachNode: page.finish,
    features: { copyScrollbar: false },
    fetch: {
      placeholderImage() {
        page.unreadable++;
        return greyPixel;
      },
    },
    async onCloneNode(copy) {
      // Images are embedded only if they are inside the root.
      (copy as Element).append(...page.topLayer);
      for (const [frame, image] of page.frames) {
        const inner = documentIn(frame)?.documentElement;
        const within = new DOMRect(0, 0, frame.clientWidth, frame.clientHeight);
        const drawn = inner && !isPrivate(inner) && (await redraw({ root: inner, area: within, scale }));
        image.src = drawn ? drawn.canvas.toDataURL() : greyPixel;
        page.unreadable += drawn ? drawn.unreadable : 1;
      }
    },
  });
  context.node = root;
  context.svgStyleElement?.append(fonts);
  // The library reads default styles from a frame. Its own is made in a way that Trusted Types forbid.
  context.sandbox = document.createElement('iframe');
  restyle(context.sandbox, { position: 'fixed', visibility: 'hidden', width: 0, height: 0, border: 0 });
  document.documentElement.append(context.sandbox);
  const svg = await domToForeignObjectSvg(context).finally(() => destroyContext(context));

  const holder = svg.querySelector(':scope > foreignObject');
  holder?.append(framed(holder.firstElementChild as Styled, scene, page.topLayer));
  const image = await load(svg);
  const canvas = document.createElement('canvas');
  canvas.width = Math.max(1, Math.round(area.width * scale));
  canvas.height = Math.max(1, Math.round(area.height * scale));
  const pen = canvas.getContext('2d');
  if (!pen) throw new Error('The browser gave no canvas.');
  pen.fillStyle = canvasColour(root);
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.drawImage(image, 0, 0, canvas.width, canvas.height);
  return { canvas, unreadable: page.unreadable };
}
