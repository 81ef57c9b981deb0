// The browser's clock and cryptography, in the shapes that the protocol takes.
import { systemClock } from '../../protocol/clock.ts';
import type { Platform } from '../link/enter.ts';

/** More promise jobs than lie between the answers of two calls that came together. */
const promiseTurns = 24;

export const browserPlatform: Platform = {
  clock: {
    ...systemClock,
    // A page cannot wait for its promise jobs to run dry, short of a new task, which would delay every answer.
    async soon(action) {
      for (let turn = 0; turn < promiseTurns; turn++) await undefined;
      action();
    },
  },
  suite: {
    pake: async () => (await import('../../protocol/cpace.ts')).cpace,
    async hkdf(secret, salt, info, length) {
      const key = await crypto.subtle.importKey('raw', secret, 'HKDF', false, ['deriveBits']);
      return new Uint8Array(
        await crypto.subtle.deriveBits({ name: 'HKDF', hash: 'SHA-256', salt, info }, key, length * 8),
      );
    },
    async cipher(bytes) {
      const name = 'AES-GCM';
      const key = await crypto.subtle.importKey('raw', bytes, name, false, ['encrypt', 'decrypt']);
      return {
        seal: async (iv, plain) => [new Uint8Array(await crypto.subtle.encrypt({ name, iv }, key, plain))],
        open: async (iv, sealed) => new Uint8Array(await crypto.subtle.decrypt({ name, iv }, key, sealed)),
      };
    },
  },
};
