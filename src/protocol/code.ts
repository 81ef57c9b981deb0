// The pairing code: how it is drawn, shown and read back.

/** Digits and capitals, without the five that people confuse. */
export const codeAlphabet = '23456789ABCDEFGHJKMNPQRSTUVWXYZ';
const codeLength = 6;

export function drawCode(): string {
  let code = '';
  while (code.length < codeLength) {
    // Five bits give 0 to 31. The value with no character is dropped, so that the rest stay uniform.
    const [byte = 0] = crypto.getRandomValues(new Uint8Array(1));
    code += codeAlphabet[byte & 31] ?? '';
  }
  return code;
}

export const showCode = (code: string): string => `${code.slice(0, 3)}-${code.slice(3)}`;

export type TypedCode =
  | { is: 'complete'; code: string }
  | { is: 'short' | 'long' }
  /** `lookalike` is one of 0, 1, I, L and O. `foreign` is any other character that codes never hold. */
  | { is: 'lookalike' | 'foreign'; character: string };

/** Spaces, dashes and invisible marks, and the quotes, emphasis and full stop that a chat puts around a code. */
const ignored = /[\s\p{Pd}\p{Cf}\p{Pi}\p{Pf}−"'`*.]/gu;

export function readCode(typed: string): TypedCode {
  const code = typed.normalize('NFKC').replace(ignored, '').toUpperCase();
  const character = [...code].find((each) => !codeAlphabet.includes(each));
  if (character) return { is: '01ILO'.includes(character) ? 'lookalike' : 'foreign', character };
  if (code.length === codeLength) return { is: 'complete', code };
  return { is: code.length < codeLength ? 'short' : 'long' };
}
