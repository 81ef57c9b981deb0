import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { codeAlphabet, drawCode, readCode, showCode } from '../../src/protocol/code.ts';

test('the alphabet is the digits and capitals without 0, 1, I, L and O', () => {
  expect(codeAlphabet).toBe('0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ'.replace(/[01ILO]/g, ''));
});

test('evenly spread random bytes give every character equally often', () => {
  let next = 0;
  const source = vi.spyOn(crypto, 'getRandomValues').mockImplementation((bytes: any) => bytes.fill(next++));
  // Six rounds of all 256 bytes.
  const drawn = Array.from({ length: 248 }, drawCode).join('');
  source.mockRestore();
  expect([...codeAlphabet].map((character) => drawn.split(character).length - 1)).toEqual(Array(31).fill(48));
});

test.each([
  'K7P-4QX',
  'k7p4qx',
  ' K7P 4QX\n',
  'K7P–4QX',
  'K7P\u20114QX',
  'K7P−4QX',
  'K7P\u00a04QX',
  '\u200bK7P-4QX',
  '**K7P-4QX**',
  '`K7P-4QX`.',
  '“K7P-4QX”',
  'Ｋ７Ｐ－４ＱＸ',
])('reads %j', (typed) => expect(readCode(typed)).toEqual({ is: 'complete', code: 'K7P4QX' }));

test('says what is wrong with anything else', () => {
  for (const character of '01ilo') {
    expect(readCode(`K7${character}`)).toEqual({ is: 'lookalike', character: character.toUpperCase() });
  }
  expect(readCode('K7P/4QX')).toEqual({ is: 'foreign', character: '/' });
  expect([readCode('K7P').is, readCode('K7P4QXX').is]).toEqual(['short', 'long']);
});

test('any text reads as a real code or as none, and a shown code reads back', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), (text) => {
      const typed = readCode(text);
      if (typed.is === 'complete') expect(typed.code).toMatch(/^[2-9A-HJKMNP-Z]{6}$/);
      const code = drawCode();
      expect(readCode(showCode(code))).toEqual({ is: 'complete', code });
    }),
    { seed: 1, numRuns: 1000 },
  );
});
