// Plain boxes and pictures that take the place of elements in a copied page.
import { restyle, type Styled } from './layout.ts';
import { maskColour } from './private.ts';

function styledLike<Copy extends Styled>(original: Element, copy: Copy): Copy {
  const style = getComputedStyle(original);
  for (const name of style) copy.style.setProperty(name, style.getPropertyValue(name));
  return copy;
}

/** An empty box that takes the element's room, and holds nothing of its content. */
export function blank(original: Element, masked: boolean): Styled {
  const box = styledLike(original, document.createElement('span'));
  const { offsetWidth, offsetHeight } = original as HTMLElement;
  const { width, height } = original.getBoundingClientRect();
  for (const name of ['background-image', 'border-image-source', 'mask-image', 'list-style', 'content']) {
    box.style.removeProperty(name);
  }
  restyle(box, { 'box-sizing': 'border-box', width: offsetWidth ?? width, height: offsetHeight ?? height });
  if (box.style.display === 'inline') {
    // Text that ran over several lines gives way to one line.
    const line = original.getClientRects()[0];
    restyle(box, { display: 'inline-block', 'vertical-align': 'text-bottom' });
    if (line && original.getClientRects().length > 1)
      restyle(box, { width: line.width, height: line.height });
  }
  restyle(box, masked ? { 'background-color': maskColour } : { visibility: 'hidden' });
  return box;
}

export const picture = (original: Element): HTMLImageElement =>
  styledLike(original, document.createElement('img'));

type Media = HTMLImageElement & HTMLCanvasElement & HTMLVideoElement;

/**
 * What an image, canvas or video shows now, at no more pixels than the screenshot has room for.
 * Throws if it came from another origin without CORS.
 */
export function pixelsOf(element: Element, scale: number): string | undefined {
  const media = element as Media;
  const [width, height] = {
    img: [media.naturalWidth, media.naturalHeight],
    video: [media.videoWidth, media.videoHeight],
  }[element.localName] ?? [media.width, media.height];
  if (!width || !height) return;
  const shown = element.getBoundingClientRect();
  const unscaled = /none|scale-down/.test(getComputedStyle(element).objectFit);
  const factor = unscaled ? 1 : scale * Math.max(shown.width / width, shown.height / height);
  const canvas = document.createElement('canvas');
  // A vector image is sharp at any size, but one that is zoomed far in must not fill the memory.
  const capped = Math.min(factor, Math.max(1, 2048 / Math.max(width, height)));
  canvas.width = Math.ceil(width * capped);
  canvas.height = Math.ceil(height * capped);
  const context = canvas.getContext('2d');
  if (!context) return;
  context.imageSmoothingQuality = 'high';
  context.drawImage(media, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL();
}

/** Firefox draws no native controls inside an image. */
function drawTickBox({ checked, type }: HTMLInputElement, copy: Styled): void {
  const mark =
    type === 'radio'
      ? '<circle cx="7" cy="7" r="3" fill="white"/>'
      : '<path d="m3 7 3 3 5-7" fill="none" stroke="white" stroke-width="2"/>';
  const image = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 14 14">${mark}</svg>`;
  restyle(copy, {
    appearance: 'none',
    border: checked ? 'none' : '1px solid #8f8f9d',
    'border-radius': type === 'radio' ? '50%' : 2,
    background: checked ? `#0060df url("data:image/svg+xml,${encodeURIComponent(image)}")` : '#fff',
  });
}

/** What the person has typed or chosen is in properties, and only attributes and text are drawn. */
export function copyFormState(original: Element, copy: Styled): void {
  const { checked, selected, value } = original as HTMLInputElement & HTMLOptionElement;
  if (original.localName === 'input') copy.toggleAttribute('checked', checked);
  const native = original.matches('[type=checkbox], [type=radio]') && getComputedStyle(original).appearance;
  if (native === 'auto' && CSS.supports('-moz-appearance', 'auto'))
    drawTickBox(original as HTMLInputElement, copy);
  if (original.localName === 'option') copy.toggleAttribute('selected', selected);
  if (original.localName === 'textarea') copy.textContent = value;
  if (original.matches(':placeholder-shown')) {
    // It would take the colour of the text, and pass for a value.
    restyle(copy, { '-webkit-text-fill-color': getComputedStyle(original, '::placeholder').color });
  }
}
