import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mask, unmask } from '../../src/switchboard/masking.ts';

test('masking is the byte-wise XOR of RFC 6455, at any length and alignment, and touches nothing else', () => {
  const key = fc.uint8Array({ minLength: 4, maxLength: 4 });
  fc.assert(
    fc.property(fc.uint8Array({ size: 'medium' }), key, fc.nat(9), fc.nat(9), (whole, key, skip, offset) => {
      const source = whole.subarray(skip);
      const masked = [...source].map((byte, at) => byte ^ key[at % 4]);
      const output = new Uint8Array(offset + source.length + 3);
      mask(source, key, output, offset, source.length);
      expect([...output]).toEqual([...Array(offset).fill(0), ...masked, 0, 0, 0]);

      unmask(output.subarray(offset, -3), key);
      expect([...output]).toEqual([...Array(offset).fill(0), ...source, 0, 0, 0]);
    }),
    { seed: 6455 },
  );
});
