// WebSocket masking, four bytes at a time. `ws` goes byte by byte unless it finds the native `bufferutil`,
// so the build puts this module, which has the same two functions, in that one's place.

const viewOf = (bytes: Uint8Array) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

export function mask(
  source: Uint8Array,
  key: Uint8Array,
  output: Uint8Array,
  offset: number,
  length: number,
): void {
  const [from, to] = [viewOf(source), viewOf(output.subarray(offset))];
  const word = viewOf(key).getInt32(0, true);
  let at = 0;
  for (; at + 4 <= length; at += 4) to.setInt32(at, from.getInt32(at, true) ^ word, true);
  for (; at < length; at++) to.setUint8(at, from.getUint8(at) ^ (word >>> (8 * (at % 4))));
}

export const unmask = (bytes: Uint8Array, key: Uint8Array): void => mask(bytes, key, bytes, 0, bytes.length);
