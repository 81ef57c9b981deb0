import type { Bytes } from './bytes.ts';
import type { cpace } from './cpace.ts';

/** AES-256-GCM under one key. Node answers at once; WebCrypto answers later. */
export interface Cipher {
  /** Returns ciphertext and tag, in as many pieces as is convenient. Reads `plain` at once, as WebCrypto does. */
  seal(nonce: Bytes, plain: Bytes): Uint8Array[] | Promise<Uint8Array[]>;
  /** Throws or rejects on a bad tag. */
  open(nonce: Bytes, sealed: Bytes): Uint8Array | Promise<Uint8Array>;
}

/** The primitives, from the platform that is running. */
export interface Suite {
  /** HKDF with SHA-256. */
  hkdf(secret: Bytes, salt: Bytes, info: Bytes, length: number): Promise<Bytes>;
  cipher(key: Bytes): Promise<Cipher>;
  /** The curve code is large and only a typed code needs it, so it loads on demand. */
  pake(): Promise<typeof cpace>;
}
