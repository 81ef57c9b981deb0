// Node's clock and cryptography, in the shapes that the protocol takes.
import { createCipheriv, createDecipheriv, createSecretKey, hkdfSync } from 'node:crypto';
import { type Clock, systemClock } from '../protocol/clock.ts';
import type { Suite } from '../protocol/suite.ts';

const tagBytes = 16;

export const nodeClock: Clock = {
  ...systemClock,
  // This waits until promise jobs have run dry, so all requests of one read from stdin share a record.
  soon: (action) => process.nextTick(action),
};

/** Node's WebCrypto sends each record to a thread pool, which costs more than sealing it here. */
export const nodeSuite: Suite = {
  hkdf: async (secret, salt, info, length) => new Uint8Array(hkdfSync('sha256', secret, salt, info, length)),
  pake: async () => (await import('../protocol/cpace.ts')).cpace,
  async cipher(bytes) {
    const key = createSecretKey(bytes);
    return {
      seal(nonce, plain) {
        const cipher = createCipheriv('aes-256-gcm', key, nonce);
        const sealed = cipher.update(plain);
        cipher.final();
        return [sealed, cipher.getAuthTag()];
      },
      open(nonce, sealed) {
        const decipher = createDecipheriv('aes-256-gcm', key, nonce, { authTagLength: tagBytes });
        decipher.setAuthTag(sealed.subarray(-tagBytes));
        const plain = decipher.update(sealed.subarray(0, -tagBytes));
        decipher.final();
        return plain;
      },
    };
  },
};
