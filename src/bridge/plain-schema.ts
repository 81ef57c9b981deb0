// JSON Schema in the plain form that all clients accept. It may allow more than the original, which
// is the one that the tab validates against.
import { limits } from '../protocol/limits.ts';
import { holdsList, holdsMap, holdsSchema, isObject, wantedFor } from '../protocol/schema-keywords.ts';
import type { JsonSchema } from '../protocol/tools.ts';

export { isObject };

export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export const propertiesOf = (schema: JsonSchema): Record<string, unknown> =>
  isObject(schema.properties) ? schema.properties : {};

/** Definitions get inlined. A condition goes, since loosening its parts would tighten the whole. */
const dropped = /^(\$.*|definitions|not|if|then|else|dependen.*|unevaluated.*|additionalItems)$/;

/** How many times its own size a schema may gain by inlining. */
const maxGrowth = 16;

interface ObjectSchema extends JsonSchema {
  type: 'object';
  properties: Record<string, JsonSchema>;
  required: string[];
}

export const plainSchema = (schema: JsonSchema): ObjectSchema => flatten(inline(schema));

function inline(root: JsonSchema): JsonSchema {
  // References can multiply a small schema without bound, so what they add is rationed.
  let room: number | undefined;
  const open = new Set<unknown>([root]);

  function follow(reference: string, depth: number): JsonSchema {
    const target = pointedAt(root, reference);
    if (!isObject(target)) return {};
    room ??= Math.min(limits.toolBytes, maxGrowth * JSON.stringify(root).length);
    const affordable = !open.has(target) && depth < limits.depth / 4 && room > 0;
    if (!affordable)
      return typeof target.type === 'string' && !wantedFor('type', target.type)
        ? withItems({ type: target.type })
        : {};
    room -= JSON.stringify(target).length;
    open.add(target);
    const inlined = visit(target, depth + 1);
    open.delete(target);
    return inlined;
  }

  function visit(schema: unknown, depth: number): JsonSchema {
    if (!isObject(schema)) return {};
    const child = (value: unknown) => visit(value, depth + 1);
    const entries = Object.entries(schema).flatMap(([key, value]): [string, unknown][] => {
      if (dropped.test(key) || isNoise(key, value) || wantedFor(key, value)) return [];
      if (key === 'additionalProperties' && value === false) return [[key, value]];
      // Before draft 2020-12, a tuple was a list under `items`.
      if (key === 'items' && Array.isArray(value)) return [['prefixItems', value.map(child)]];
      if (holdsSchema.has(key)) return [[key, child(value)]];
      // Branches that were loosened may overlap, which `oneOf` forbids.
      if (holdsList.has(key)) return [[key === 'oneOf' ? 'anyOf' : key, listOf(value).map(child)]];
      if (!holdsMap.has(key)) return [[key, value]];
      const members = Object.entries(isObject(value) ? value : {});
      return [[key, Object.fromEntries(members.map(([name, member]) => [name, child(member)]))]];
    });
    const own = Object.fromEntries(entries);
    if (typeof schema.$ref !== 'string') return withItems(own);
    const target = follow(schema.$ref, depth);
    const both = target.properties && own.properties;
    return withItems(both ? { allOf: [target, own] } : { ...target, ...own });
  }

  return visit(root, 0);
}

/** Zod gives every integer these bounds, which cost tokens and tell a model nothing. */
const isNoise = (key: string, value: unknown) =>
  (key === 'minimum' && value === Number.MIN_SAFE_INTEGER) ||
  (key === 'maximum' && value === Number.MAX_SAFE_INTEGER);

/** VS Code refuses an array that has no `items`. */
const withItems = (schema: JsonSchema): JsonSchema =>
  [schema.type].flat().includes('array') ? { ...schema, items: schema.items ?? {} } : schema;

/** Follows a JSON Pointer within the schema. Remote references are never fetched. */
function pointedAt(root: JsonSchema, reference: string): unknown {
  const [start, ...steps] = reference.split('/');
  let at: unknown = start === '#' ? root : undefined;
  for (const step of steps) {
    const unescaped = new URLSearchParams(`k=${step.replace(/[+&]/g, encodeURIComponent)}`).get('k') ?? '';
    const key = unescaped.replaceAll('~1', '/').replaceAll('~0', '~');
    at = Object.getOwnPropertyDescriptor(Object(at), key)?.value;
  }
  return at;
}

/**
 * Anthropic's API refuses a union at the top, so its branches are merged into one object. Each argument
 * takes the forms that the branches declare for it.
 */
function flatten({ anyOf, allOf, ...own }: JsonSchema): ObjectSchema {
  const branches = (list: unknown) => listOf(list).filter(isObject).map(flatten);
  const [some, all] = [branches(anyOf), branches(allOf)];

  const forms = new Map<string, Map<string, JsonSchema>>();
  for (const part of [own, ...all, ...some]) {
    for (const [name, form] of Object.entries(propertiesOf(part))) {
      if (isObject(form)) forms.set(name, (forms.get(name) ?? new Map()).set(JSON.stringify(form), form));
    }
  }
  const properties = [...forms].map(([name, distinct]) => {
    const options = [...distinct.values()];
    return [name, options.length === 1 ? options[0] : { anyOf: options }];
  });

  const demands = some.map(({ required }) => new Set(required));
  const required = [
    ...listOf(own.required).filter((name) => typeof name === 'string'),
    ...all.flatMap((part) => part.required),
    ...(some[0]?.required ?? []).filter((name) => demands.every((demand) => demand.has(name))),
  ];
  const { description, additionalProperties, patternProperties } = own;
  return {
    type: 'object',
    // Other keywords, such as `propertyNames`, could forbid the arguments that the bridge adds.
    ...(description !== undefined && { description }),
    ...(additionalProperties !== undefined && { additionalProperties }),
    ...(patternProperties !== undefined && { patternProperties }),
    properties: Object.fromEntries(properties),
    required: [...new Set(required)],
  };
}
