import { bytesToHex, randomBytes } from '@noble/hashes/utils.js';

export type Bytes = Uint8Array<ArrayBuffer>;

const encoder = new TextEncoder();
// Text is content here, so a leading byte order mark stays.
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

export const encode = (text: string) => encoder.encode(text) as Bytes;
export const decode = (bytes: Uint8Array): string => decoder.decode(bytes);

/** A name that nobody can guess. */
export const randomId = (): string => bytesToHex(randomBytes(16));
export const randomSecret = (): string => bytesToHex(randomBytes(32));

// Every frame passes through these two, and a DataView for each would cost more than they do.
export function readUint32(bytes: Uint8Array, at: number): number {
  let value = 0;
  for (let index = at; index < at + 4; index++) value = value * 256 + (bytes[index] ?? 0);
  return value;
}

export function writeUint32(bytes: Uint8Array, at: number, value: number): void {
  for (let index = 0; index < 4; index++) bytes[at + index] = value >>> (24 - 8 * index);
}
