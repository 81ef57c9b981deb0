// What the keywords of JSON Schema must hold. One malformed keyword makes a validator blame the agent,
// and makes a model's API refuse the whole tool list.

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const holdsSchema = new Set(['items', 'additionalProperties', 'propertyNames', 'contains']);
export const holdsList = new Set(['anyOf', 'oneOf', 'allOf', 'prefixItems']);
export const holdsMap = new Set(['properties', 'patternProperties']);
const otherSchemas = new Set(['not', 'if', 'then', 'else']);
const otherMaps = new Set(['$defs', 'definitions', 'dependentSchemas']);

const types: unknown[] = ['object', 'array', 'string', 'number', 'integer', 'boolean', 'null'];
const isText = (value: unknown) => typeof value === 'string';

function isPattern(value: unknown): boolean {
  try {
    return isText(value) && Boolean(new RegExp(value, 'u'));
  } catch {
    return false;
  }
}

const rules: [keywords: RegExp, wanted: string, fits: (value: unknown) => boolean][] = [
  [/^type$/, `one of ${types.join(', ')}`, (value) => [value].flat().every((name) => types.includes(name))],
  [/^required$/, 'a list of names', (value) => Array.isArray(value) && value.every(isText)],
  [/^(enum|examples|anyOf|oneOf|allOf|prefixItems)$/, 'a list', Array.isArray],
  [/^(properties|patternProperties|\$defs)$/, 'an object', isObject],
  [
    /^(m(in|ax)(imum|Length|Items|Properties)|exclusiveM(in|ax)imum|multipleOf)$/,
    'a number',
    Number.isFinite,
  ],
  [/^(title|description|format|\$ref)$/, 'a string', isText],
  [/^pattern$/, 'a regular expression that is valid with the u flag', isPattern],
];

/** What a keyword should have held, if its value is malformed. */
export const wantedFor = (keyword: string, value: unknown): string | undefined =>
  value === undefined ? undefined : rules.find(([names, , fits]) => names.test(keyword) && !fits(value))?.[1];

/** The first malformed keyword of a schema, with its place. */
export function schemaProblem(schema: unknown, place = 'input'): string | undefined {
  if (typeof schema === 'boolean' || schema === undefined) return;
  if (!isObject(schema)) return `${place} must be a schema, such as {"type": "string"}`;
  for (const [key, value] of Object.entries(schema)) {
    const here = `${place}.${key}`;
    const wanted = wantedFor(key, value);
    if (wanted) return `${here} must be ${wanted}`;
    // Before draft 2020-12, a tuple was a list under `items`.
    if (
      holdsList.has(key) ||
      holdsMap.has(key) ||
      otherMaps.has(key) ||
      (key === 'items' && Array.isArray(value))
    ) {
      for (const [name, member] of Object.entries(value ?? {})) {
        const problem = schemaProblem(member, `${here}.${name}`);
        if (problem) return problem;
      }
    } else if (holdsSchema.has(key) || otherSchemas.has(key)) {
      const problem = schemaProblem(value, here);
      if (problem) return problem;
    }
  }
}
