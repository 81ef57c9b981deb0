// Makes an image fit what clients accept, and leaves alone one that already does.
import { Failure } from '../../protocol/failure.ts';
import { limits } from '../../protocol/limits.ts';

interface Encoded {
  bytes: Uint8Array;
  type: string;
}

const qualities = [0.85, 0.7, 0.55];
const shrinkStep = 0.75;
const smallestSide = 32;

/** The type and longer side of a PNG or JPEG, from its header. Decoding would cost more than sending it. */
function sniff(bytes: Uint8Array): { type: string; side: number } | undefined {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  if (bytes.length < 24) return;
  if (view.getUint32(0) === 0x89504e47)
    return { type: 'image/png', side: Math.max(view.getUint32(16), view.getUint32(20)) };
  if (view.getUint16(0) !== 0xffd8) return;
  // JPEG segments are a marker and a length. Markers C0 to C2 start the frame, and hold its size.
  for (let at = 2; at + 9 <= bytes.length; at += 2 + view.getUint16(at + 2)) {
    const marker = view.getUint16(at);
    if (marker >= 0xffc0 && marker <= 0xffc2) {
      return { type: 'image/jpeg', side: Math.max(view.getUint16(at + 5), view.getUint16(at + 7)) };
    }
  }
}

async function redraw(image: ImageBitmap, side: number, options: ImageEncodeOptions): Promise<Blob> {
  const scale = side / Math.max(image.width, image.height);
  const [width = 1, height = 1] = [image.width, image.height].map((length) =>
    Math.max(1, Math.round(length * scale)),
  );
  const canvas = new OffscreenCanvas(width, height);
  const context = canvas.getContext('2d');
  if (!context) throw new Error('The browser gave no canvas.');
  if (options.type === 'image/jpeg') {
    // JPEG has no transparency, and would show it as black.
    context.fillStyle = '#fff';
    context.fillRect(0, 0, width, height);
  }
  context.imageSmoothingQuality = 'high';
  context.drawImage(image, 0, 0, width, height);
  return canvas.convertToBlob(options);
}

/** Lossless if that has a chance, then lower quality, and only then fewer pixels: text stays readable longest. */
function* attempts(blob: Blob, fullSide: number, maxBytes: number): Generator<[number, ImageEncodeOptions]> {
  let side = Math.min(fullSide, limits.imagePixels);
  if (blob.type !== 'image/jpeg' && blob.size * (side / fullSide) ** 2 < maxBytes)
    yield [side, { type: 'image/png' }];
  do {
    for (const quality of qualities) yield [side, { type: 'image/jpeg', quality }];
    side = Math.floor(side * shrinkStep);
  } while (side >= smallestSide);
}

export async function fitImage(blob: Blob, maxBytes: number): Promise<Encoded> {
  const bytesOf = async (from: Blob) => new Uint8Array(await from.arrayBuffer());
  if (blob.size <= maxBytes) {
    const bytes = await bytesOf(blob);
    const header = sniff(bytes);
    if (header && header.side <= limits.imagePixels) return { bytes, type: header.type };
  }
  const image = await createImageBitmap(blob);
  try {
    for (const [side, options] of attempts(blob, Math.max(image.width, image.height), maxBytes)) {
      const drawn = await redraw(image, side, options);
      if (drawn.size <= maxBytes) return { bytes: await bytesOf(drawn), type: drawn.type };
    }
  } finally {
    image.close();
  }
  throw new Failure('too-large', 'The tool ran, but the limit on results leaves no room for its image.');
}
