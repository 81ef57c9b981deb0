// Reads the images in results, with the page's own decoders.
import type { Page } from 'puppeteer-core';

/** Lets a test write markup and styles into the page. */
export const loosePolicy = "default-src * data: blob: 'unsafe-inline'";

export const setBody = (page: Page, html: string) =>
  page.evaluate(async (markup) => {
    document.body.setHTMLUnsafe(markup);
    scrollTo(0, 0);
    const loading = [...document.querySelectorAll('iframe, img:not([loading=lazy])')];
    await Promise.all(
      loading.map((each: any) => each.complete || new Promise((done) => each.addEventListener('load', done))),
    );
  }, html);

export const imageOf = (result: any) => {
  const image = result.content.find(({ type }: any) => type === 'image');
  if (!image) throw new Error(JSON.stringify(result));
  return image as { data: string; mimeType: string };
};

export const captionOf = (result: any): string =>
  result.content.find(({ type }: any) => type === 'text').text;

export async function decoded(page: Page, data: string, size?: { width: number; height: number }) {
  const { width, height, rgba } = await page.evaluate(
    async (base64, wanted) => {
      const image = await createImageBitmap(new Blob([(Uint8Array as any).fromBase64(base64)]));
      const { width, height } = wanted ?? image;
      const pen = new OffscreenCanvas(width, height).getContext('2d') as OffscreenCanvasRenderingContext2D;
      pen.imageSmoothingQuality = 'high';
      pen.drawImage(image, 0, 0, width, height);
      const pixels: any = new Uint8Array(pen.getImageData(0, 0, width, height).data.buffer);
      return { width, height, rgba: pixels.toBase64() };
    },
    data,
    size,
  );
  const bytes = Buffer.from(rgba, 'base64');
  return {
    width,
    height,
    bytes,
    /** How many pixels have about this colour. Tab capture shifts colours a little. */
    count(colour: number[]): number {
      let found = 0;
      for (let at = 0; at < bytes.length; at += 4) {
        if (colour.every((value, channel) => Math.abs(value - (bytes[at + channel] as number)) < 45)) found++;
      }
      return found;
    },
  };
}

export const [red, green, blue, grey] = [
  [255, 0, 0],
  [0, 255, 0],
  [0, 0, 255],
  [140, 140, 140],
] as [number[], number[], number[], number[]];

/** The share of 4×4 squares in which two pictures plainly differ. Antialiasing stays under the threshold. */
export async function difference(page: Page, one: string, other: string): Promise<number> {
  const { width, height } = await decoded(page, one);
  const size = { width: Math.round(width / 4), height: Math.round(height / 4) };
  const [a, b] = [(await decoded(page, one, size)).bytes, (await decoded(page, other, size)).bytes];
  let differing = 0;
  for (let at = 0; at < a.length; at += 4) {
    if ([0, 1, 2].some((channel) => Math.abs((a[at + channel] as number) - (b[at + channel] as number)) > 48))
      differing++;
  }
  return differing / (a.length / 4);
}
