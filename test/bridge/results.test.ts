import fc from 'fast-check';
import { expect, test } from 'vitest';
import { collectReply } from '../../src/bridge/session/results.ts';

test('an image becomes the same base64 however its bytes are cut into chunks', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.uint8Array({ maxLength: 10 })), async (chunks) => {
      const whole = Buffer.concat(chunks);
      const image = { at: 0, as: 'image', stream: 1, size: whole.length, type: 'image/png' } as const;
      const collect = async (_: number, write: any) => {
        for (const chunk of chunks) await write(chunk);
      };
      const collection: any = { channel: { collect }, budget: 1000, wanted: () => true };
      const { content } = await collectReply({ t: 'result', id: 1, content: [null] }, [image], collection);
      expect(String(content[0].base64)).toBe(whole.toString('base64'));
    }),
    { seed: 1 },
  );
});
