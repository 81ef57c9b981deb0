// `screenshot_viewport` and `screenshot_panel`: chooses how to get the picture, and says which kind it is.
import { limits } from '../../protocol/limits.ts';
import type { App } from '../create.ts';
import { ToolError } from '../tool-error.ts';
import { capture, mayCapture, NotExact } from './exact.ts';
import { isPrivate, lineage } from './private.ts';
import { redraw } from './redraw.ts';

const result = (canvas: HTMLCanvasElement, text: string) => ({
  content: [
    { type: 'image', mimeType: 'image/png', data: canvas.toDataURL().split(',')[1] },
    { type: 'text', text },
  ],
});

async function redrawn(area: DOMRect, caption: string, panel?: Element) {
  const root = document.documentElement;
  if (isPrivate(root)) throw new ToolError('The app keeps this page private.', { code: 'forbidden' });
  const scale = Math.min(devicePixelRatio, limits.imagePixels / Math.max(area.width, area.height));
  const { canvas, unreadable } = await redraw({ root, area, scale, panel });
  const gaps = unreadable > 0 ? ` Pictures or frames that could not be read are grey (${unreadable}).` : '';
  return result(canvas, caption + gaps);
}

export async function viewport({ options: { screenshot } }: App) {
  if (typeof screenshot === 'function') {
    const blob = await screenshot();
    if (!blob?.type?.startsWith('image/')) throw new ToolError("The app's `screenshot` gave no image Blob.");
    // A `File` would be exported.
    return new Blob([blob], { type: blob.type });
  }
  const place = `${innerWidth}×${innerHeight} CSS pixels, scrolled to ${Math.round(scrollX)}, ${Math.round(scrollY)}`;
  return redrawn(
    new DOMRect(0, 0, innerWidth, innerHeight),
    `The viewport, redrawn from the page: ${place}.`,
  );
}

/** Of a panel that is longer than the window, the stretch nearest to what the person sees. */
function nearest(start: number, length: number, room: number): [number, number] {
  return length <= room ? [start, length] : [Math.min(Math.max(start, 0), start + length - room), room];
}

export async function panel(app: App, name: string, signal: AbortSignal) {
  const source = app.options.panels?.[name];
  const element = typeof source === 'string' ? document.querySelector(source) : source?.();
  const bounds = element?.getBoundingClientRect();
  if (!element || !bounds?.width || !bounds.height) {
    throw new ToolError(`The page does not show the panel "${name}" now.`);
  }
  if (lineage(element).some(isPrivate)) {
    throw new ToolError(`The app keeps the panel "${name}" private.`, { code: 'forbidden' });
  }

  let why = 'the person has not allowed exact capture';
  try {
    if (mayCapture(app)) {
      return result(await capture(app, element, signal), `Exact: the real pixels of the panel "${name}".`);
    }
  } catch (error) {
    if (!(error instanceof NotExact)) throw error;
    why = error.message;
  }
  // The person may have scrolled while the browser asked.
  const now = element.getBoundingClientRect();
  const [x, width] = nearest(now.x, now.width, innerWidth);
  const [y, height] = nearest(now.y, now.height, innerHeight);
  const cut =
    width < now.width || height < now.height ? ' It is larger than the window, so this is a part.' : '';
  const caption = `Redrawn: the panel "${name}", drawn from the page's elements because ${why}.${cut}`;
  return redrawn(new DOMRect(x, y, width, height), caption, element);
}
