// An app's values as JSON. Left alone, `JSON.stringify` turns NaN into null and a Map into {} without a word.

const kindOf = (value: object) => Object.prototype.toString.call(value).slice(8, -1);

/** The first part of a value that JSON would misstate. A property that is undefined is simply left out. */
function misfit(value: unknown): { what: string; path: string[] } | undefined {
  if (typeof value === 'number')
    return Number.isFinite(value) ? undefined : { what: String(value), path: [] };
  if (typeof value === 'function' || typeof value === 'symbol')
    return { what: `A ${typeof value}`, path: [] };
  if (typeof value !== 'object' || value === null || 'toJSON' in value) return;
  const isList = Array.isArray(value);
  if (!isList && kindOf(value) !== 'Object') return { what: `An object of type ${kindOf(value)}`, path: [] };
  for (const key of isList ? value.keys() : Object.keys(value)) {
    const found = misfit((value as Record<string, unknown>)[key]);
    if (found) return { ...found, path: [String(key), ...found.path] };
  }
}

/** Throws, naming the place, unless the text says all that the value does. */
export function exactJson(value: unknown): string {
  // This comes first because it refuses cycles.
  const json = JSON.stringify(value);
  const found = misfit(value);
  if (found)
    throw new Error(
      `${found.what}${found.path.length > 0 ? ` at ${found.path.join('.')}` : ''} is not JSON.`,
    );
  return json ?? 'null';
}

/** Spells out the invisible characters that would make the person read a text in another order. */
export const inOrder = (text: string, controls = /\p{Bidi_Control}/gu): string =>
  text.replace(
    controls,
    (control) => `‹U+${control.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}›`,
  );

function asJson(_key: string, value: unknown): unknown {
  if (value instanceof Map || value instanceof Set) return [...value];
  const lost =
    typeof value === 'bigint' ||
    value instanceof RegExp ||
    (typeof value === 'number' && !Number.isFinite(value));
  return lost ? String(value) : value;
}

/** A JSON copy to show the person. A schema's transforms can make any kind of value. */
export const showable = (value: unknown): unknown => JSON.parse(inOrder(JSON.stringify(value, asJson)));
