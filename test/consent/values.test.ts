// Seeded properties of the pure parts: what is parsed on the way in, and what is refused on the way out.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { reviveArguments } from '../../src/bridge/schemas.ts';
import { schemaProblem } from '../../src/protocol/schema-keywords.ts';
import { exactJson } from '../../src/tab/gate/json.ts';

const runs = { seed: 5, numRuns: 500 };
const json = fc.jsonValue({ maxDepth: 4 }).map((value) => JSON.parse(JSON.stringify(value)));

const mapped = (value: object, change: (member: any) => unknown) =>
  Object.fromEntries(Object.entries(value).map(([key, member]) => [key, change(member)]));

function schemaOf(value: any): any {
  if (Array.isArray(value)) return { type: 'array', prefixItems: value.map(schemaOf) };
  if (value === null) return { type: 'null' };
  return typeof value === 'object'
    ? { type: 'object', properties: mapped(value, schemaOf) }
    : { type: typeof value };
}

test('arguments come out the same whichever of their parts a client sent as text', () => {
  const property = fc.property(json, fc.infiniteStream(fc.boolean()), (value, coins) => {
    function garble(part: any): unknown {
      const isLongId = Number.isInteger(part) && !Number.isSafeInteger(part);
      if (typeof part === 'string' || isLongId) return part;
      const inner = Array.isArray(part)
        ? part.map(garble)
        : part && typeof part === 'object'
          ? mapped(part, garble)
          : part;
      return coins.next().value ? JSON.stringify(inner) : inner;
    }
    const schema = schemaOf({ value });
    expect(schemaProblem(schema)).toBeUndefined();
    expect(JSON.stringify(reviveArguments(schema, { value: garble(value) }))).toBe(JSON.stringify({ value }));
  });
  fc.assert(property, runs);
});

test('any JSON is a usable result, until something that is not JSON is put in it', () => {
  const stranger = fc.constantFrom(Number.NaN, 1n, () => {}, new Map(), new Uint8Array(1), /a/, new Error());
  const property = fc.property(json, stranger, fc.array(fc.boolean()), (value, odd, layers) => {
    expect(exactJson(value)).toBe(JSON.stringify(value));
    const spoiled = layers.reduce<unknown>((inner, list) => (list ? [value, inner] : { value, inner }), odd);
    expect(() => exactJson(spoiled)).toThrow(/is not JSON|BigInt/);
  });
  fc.assert(property, runs);
});
