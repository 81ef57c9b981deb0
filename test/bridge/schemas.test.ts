import { Validator } from '@cfworker/json-schema';
import { ToolSchema } from '@modelcontextprotocol/sdk/types.js';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { clientProblems, publishTool, reviveArguments } from '../../src/bridge/schemas.ts';
import { tooDeep } from '../../src/protocol/depth.ts';
import { limits } from '../../src/protocol/limits.ts';
import { describeTool } from '../../src/protocol/tools.ts';

const tool = (input, more = {}) =>
  describeTool({ name: 't', description: 'd', effect: 'read', input, ...more });
const published = (input, more?) => publishTool(tool(input, more)).inputSchema as any;
const tab = { type: 'string', description: expect.any(String) };

describe('publishing', () => {
  test.each([
    ['read', { readOnlyHint: true }, ['tab']],
    ['write', { readOnlyHint: false, destructiveHint: false }, ['tab']],
    ['destructive', { readOnlyHint: false, destructiveHint: true }, ['confirm', 'tab']],
    ['needs-click', { readOnlyHint: false, destructiveHint: true }, ['tab']],
  ])('a %s tool gets its annotations and optional arguments', (effect, annotations, added) => {
    const { inputSchema, ...rest } = publishTool(tool(undefined, { effect }));
    expect(rest).toEqual({ name: 't', description: 'd', annotations });
    expect(Object.keys(inputSchema.properties)).toEqual(added);
    expect(inputSchema.required).toBeUndefined();
  });

  test('a file is an object with a path or a URL', () => {
    const schema = published(undefined, {
      files: { photo: { accept: 'image/*' }, extra: { optional: true } },
    });
    expect(schema.required).toEqual(['photo']);
    expect(schema.properties.photo).toEqual({
      type: 'object',
      description: 'Give path or url (image/*).',
      properties: { path: { type: 'string' }, url: { type: 'string' } },
    });
  });

  test('references are inlined, a recursive one is cut, and a remote one is left open', () => {
    const schema = published({
      $schema: 'http://json-schema.org/draft-07/schema#',
      definitions: { 'a/b c': { type: 'object', properties: { next: { $ref: '#/definitions/a~1b%20c' } } } },
      properties: {
        head: { $ref: '#/definitions/a~1b%20c', title: 'Head' },
        far: { $ref: 'https://a.test/s' },
      },
    });
    const head = { type: 'object', title: 'Head', properties: { next: { type: 'object' } } };
    expect(schema).toEqual({ type: 'object', properties: { head, far: {}, tab } });
  });

  test('a union at the top becomes one object that requires what every branch does', () => {
    const move = z.object({ kind: z.literal('move'), x: z.int() });
    expect(published(z.discriminatedUnion('kind', [move, z.object({ kind: z.literal('stop') })]))).toEqual({
      type: 'object',
      properties: {
        kind: { anyOf: ['move', 'stop'].map((value) => ({ type: 'string', const: value })) },
        x: { type: 'integer' },
        tab,
      },
      required: ['kind'],
    });
  });

  test('every array has items, and arguments or values that look like keywords are kept', () => {
    const own = { $ref: { type: 'string' }, not: { default: { $ref: '#' } } };
    const pair = { type: 'array', items: [{ type: 'number' }] };
    expect(published({ properties: { ...own, list: { type: ['array', 'null'] }, pair } }).properties).toEqual(
      {
        ...own,
        list: { type: ['array', 'null'], items: {} },
        pair: { type: 'array', prefixItems: pair.items, items: {} },
        tab,
      },
    );
  });

  test.each([1, 8])('a chain of references that each branch %i ways stays small and shallow', (ways) => {
    const link = (to: number) => ({
      type: 'object',
      properties: Object.fromEntries(
        Array.from({ length: ways }, (_, n) => [`p${n}`, { $ref: `#/$defs/${to}` }]),
      ),
    });
    const schema = published({ ...link(0), $defs: Array.from({ length: 200 }, (_, n) => link(n + 1)) });
    expect(JSON.stringify(schema).length).toBeLessThan(2 * limits.toolBytes);
    expect(tooDeep(schema)).toBe(false);
  });

  test('a small schema grows by no more than a fixed factor', () => {
    const pair = (to: number) => ({ anyOf: [0, 1].map(() => ({ $ref: `#/$defs/${to}` })) });
    const input = { properties: { a: pair(0) }, $defs: Array.from({ length: 9 }, (_, n) => pair(n + 1)) };
    expect(JSON.stringify(published(input)).length).toBeLessThan(17 * JSON.stringify(input).length);
  });

  const names = fc.constantFrom('a', 'b', 'c');
  const { schema } = fc.letrec((tie) => ({
    schema: fc.oneof(
      { maxDepth: 3 },
      fc.record({ type: fc.constantFrom('string', 'integer', 'array', 'object', 'boolean') }),
      fc.constantFrom({ $ref: '#/$defs/node' }, { enum: [1, 'a'] }, {}),
      fc.record({
        properties: fc.dictionary(names, tie('schema')),
        required: fc.uniqueArray(names, { maxLength: 1 }),
        additionalProperties: fc.boolean(),
      }),
      fc.record({ items: tie('schema') }),
      fc.record({ not: tie('schema') }),
      fc.dictionary(
        fc.constantFrom('anyOf', 'oneOf', 'allOf'),
        fc.array(tie('schema'), { minLength: 1, maxLength: 3 }),
      ),
    ),
  }));

  test('the plain form never refuses arguments that the full one accepts', () => {
    const node = { type: 'object', properties: { a: { $ref: '#/$defs/node' } } };
    const object = fc.record({
      properties: fc.dictionary(names, schema),
      required: fc.uniqueArray(names, { maxLength: 1 }),
      additionalProperties: fc.constant(false),
    });
    const top = fc.oneof(object, fc.record({ oneOf: fc.array(object, { minLength: 1, maxLength: 3 }) }));
    const value = fc.constantFrom(1, 'a', true, [], [1], {}, { a: {} }, { b: 1 });
    fc.assert(
      fc.property(top, fc.array(fc.dictionary(names, value), { minLength: 10 }), (shape: object, calls) => {
        const input = JSON.parse(JSON.stringify({ ...shape, type: 'object', $defs: { node } }));
        const [plain, full] = [published(input), input].map((each) => new Validator(each, '2020-12'));
        for (const args of calls.filter((each) => full.validate({ ...each }).valid)) {
          expect(plain.validate({ ...args, tab: 't1' }).valid).toBe(true);
        }
      }),
      { seed: 3, numRuns: 1500 },
    );
  });

  test('even a nonsensical schema gives a tool that clients can list', () => {
    const keyword = fc.constantFrom(
      ...'type properties required items anyOf oneOf allOf $ref description __proto__ a'.split(' '),
    );
    const { junk } = fc.letrec((tie) => ({
      junk: fc.oneof(
        { maxDepth: 4 },
        fc.constantFrom(null, 1, true, '#', '#/a', '#/%', 'array'),
        fc.array(tie('junk'), { maxLength: 3 }),
        fc.dictionary(keyword, tie('junk'), { maxKeys: 4 }),
      ),
    }));
    fc.assert(
      fc.property(fc.dictionary(keyword, junk), (input) => {
        const listed = publishTool({ name: 't', description: 'd', effect: 'read', input });
        expect(ToolSchema.safeParse(JSON.parse(JSON.stringify(listed))).error).toBeUndefined();
        expect(Object.keys(listed.inputSchema).filter((key) => /Of$|^\$/.test(key))).toEqual([]);
        expect(() => reviveArguments(listed.inputSchema, { a: '1', type: '{}' })).not.toThrow();
      }),
      { seed: 4, numRuns: 1500 },
    );
  });
});

describe('arguments that arrive as strings', () => {
  const input = z.object({
    count: z.int(),
    point: z.object({ x: z.number() }).nullable(),
    list: z.array(z.any()),
    size: z.literal([1, 2]),
    text: z.string(),
    either: z.union([z.string(), z.number()]),
    anything: z.any(),
  });
  const inputSchema = published(input, { effect: 'destructive' });

  test('are parsed where the schema excludes strings', () => {
    const args = { count: '3', point: '{"x":1}', list: '["1"]', size: '2', confirm: 'true' };
    expect(reviveArguments(inputSchema, args)).toEqual({
      count: 3,
      point: { x: 1 },
      list: ['1'],
      size: 2,
      confirm: true,
    });
    expect(args.count).toBe('3');
  });

  test.each([
    { text: '3', either: '3', anything: '{}', tab: '1', unknown: '1', constructor: '1' },
    { count: 'three', point: '"{\\"x\\":1}"', list: '{}', confirm: '1' },
    { count: '1e999', list: `${'['.repeat(99)}${']'.repeat(99)}` },
  ])('are otherwise left for the tab to judge', (args) => {
    expect(reviveArguments(inputSchema, args)).toBe(args);
  });
});

test('what a known client would reject is named', () => {
  const crowd = (count: number) => Array.from({ length: count }, () => tool(undefined));
  expect(clientProblems(crowd(72))).toEqual([]);
  expect(clientProblems(crowd(73))).toEqual([expect.stringMatching(/81 tools.*Cursor/)]);
  const awkward = tool(
    { properties: { 'a b': {} } },
    { name: 'n'.repeat(41), description: 'd'.repeat(2049) },
  );
  expect(clientProblems([awkward])).toEqual(
    [/name to 40/, /cuts a description/, /"a b"/].map((text) => expect.stringMatching(text)),
  );
});
