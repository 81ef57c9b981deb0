// A page's tools as MCP clients see them, and those clients' quirks.
import type { Tool } from '@modelcontextprotocol/server';
import { tooDeep } from '../protocol/depth.ts';
import type { ToolDescriptor } from '../protocol/messages.ts';
import { isObject, schemaProblem } from '../protocol/schema-keywords.ts';
import { type Effect, type FileSpec, fixedToolNames, type JsonSchema } from '../protocol/tools.ts';
import { listOf, plainSchema, propertiesOf } from './plain-schema.ts';

const annotations: Record<Effect, Tool['annotations']> = {
  read: { readOnlyHint: true },
  write: { readOnlyHint: false, destructiveHint: false },
  destructive: { readOnlyHint: false, destructiveHint: true },
  'needs-click': { readOnlyHint: false, destructiveHint: true },
};

const fileArgument = ({ description, accept }: FileSpec): JsonSchema => ({
  type: 'object',
  description: [description, `Give path or url${accept ? ` (${accept})` : ''}.`].filter(Boolean).join(' '),
  properties: { path: { type: 'string' }, url: { type: 'string' } },
});

const published = new WeakMap<ToolDescriptor, Tool>();

/** Each call needs this too, so it is worked out once for each descriptor. */
export function publishTool(descriptor: ToolDescriptor): Tool {
  const tool = published.get(descriptor) ?? asMcpTool(descriptor);
  published.set(descriptor, tool);
  return tool;
}

function asMcpTool(descriptor: ToolDescriptor): Tool {
  const { name, title, description, effect, diagnostic } = descriptor;
  const files = Object.entries(descriptor.files ?? {});
  const { required, ...schema } = plainSchema(descriptor.input);
  required.push(...files.filter(([, file]) => !file.optional).map(([field]) => field));

  // These repeat in every tool, so each word counts.
  const properties = {
    ...schema.properties,
    ...Object.fromEntries(files.map(([field, file]) => [field, fileArgument(file)])),
    ...(effect === 'destructive' && { confirm: { type: 'boolean', description: 'Must be true to run' } }),
    tab: { type: 'string', description: diagnostic ? 'Tab id, or "all"' : 'Tab id, if several' },
  };
  return {
    name,
    ...(title !== undefined && { title }),
    description,
    inputSchema: { ...schema, properties, ...(required.length > 0 && { required }) } as Tool['inputSchema'],
    annotations: annotations[effect],
  };
}

/**
 * Several clients send objects, numbers and booleans as JSON text. This parses such a value, at any depth,
 * where the published schema rules out a string. With nothing to do, it returns `args` itself.
 */
export const reviveArguments = (inputSchema: JsonSchema, args: Record<string, unknown>) =>
  revive(inputSchema, args) as Record<string, unknown>;

function revive(schema: unknown, value: unknown): unknown {
  if (!isObject(schema)) return value;
  if (typeof value === 'string') {
    const meant = allows(schema, 'string') ? undefined : parsed(value);
    return meant === undefined || !allows(schema, typeOf(meant)) || tooDeep(meant)
      ? value
      : revive(schema, meant);
  }
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(schema.anyOf)) {
    // With several branches that could fit, there is no telling which was meant.
    const [branch, another] = schema.anyOf.filter((each) => allows(each, typeOf(value)));
    return another ? value : revive(branch, value);
  }
  let revived = value;
  for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
    const member = Reflect.get(value, key);
    const meant = revive(memberSchema(schema, key), member);
    if (meant === member) continue;
    if (revived === value) revived = Array.isArray(value) ? [...value] : { ...value };
    Reflect.set(revived, key, meant);
  }
  return revived;
}

function memberSchema(schema: JsonSchema, key: string | number): unknown {
  if (typeof key === 'number') return listOf(schema.prefixItems)[key] ?? schema.items;
  const properties = propertiesOf(schema);
  if (Object.hasOwn(properties, key)) return properties[key];
  return schema.patternProperties ? undefined : schema.additionalProperties;
}

function parsed(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    // A long id would silently become its neighbour.
    const rounded = /^\s*-?\d+\s*$/.test(text) && !Number.isSafeInteger(value);
    return typeof value === 'number' && (rounded || !Number.isFinite(value)) ? undefined : value;
  } catch {
    return undefined;
  }
}

const typeOf = (value: unknown) => (value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value);

/** Whether any value of this JSON type could fit a plain schema. */
function allows(schema: unknown, type: string): boolean {
  if (!isObject(schema)) return true;
  const named = (name: unknown) => name === type || (name === 'integer' && type === 'number');
  if (Array.isArray(schema.type)) return schema.type.some(named);
  if (schema.type !== undefined) return named(schema.type);
  if ('const' in schema) return typeOf(schema.const) === type;
  if (Array.isArray(schema.enum)) return schema.enum.some((value) => typeOf(value) === type);
  if (Array.isArray(schema.anyOf)) return schema.anyOf.some((branch) => allows(branch, type));
  return listOf(schema.allOf).every((branch) => allows(branch, type));
}

const toolCaps = [
  [128, 'VS Code sends at most 128 in a request'],
  [100, 'Windsurf takes at most 100'],
  [80, 'Cursor takes at most 80'],
] as const;

/** What a known client would reject or cut short, even after `publishTool`. */
export function clientProblems(tools: ToolDescriptor[]): string[] {
  const count = tools.length + fixedToolNames.length;
  const crowded = toolCaps
    .filter(([cap]) => count > cap)
    .map(([, who]) => `There are ${count} tools with the bridge's own, and ${who}.`);
  return [...crowded, ...tools.flatMap((tool) => toolProblems(tool).map((text) => `${tool.name}: ${text}`))];
}

function toolProblems(tool: ToolDescriptor): string[] {
  const problems: string[] = [];
  const malformed = schemaProblem(tool.input);
  if (malformed) problems.push(`Every call will fail, because ${malformed}.`);
  if (tool.name.length > 40) {
    problems.push("Cursor refuses 60 characters with the server's name, so keep the name to 40.");
  }
  if (tool.description.length > 2048) problems.push('Claude Code cuts a description at 2,048 characters.');
  for (const name of Object.keys(propertiesOf(publishTool(tool).inputSchema))) {
    if (/^[\w.-]{1,64}$/.test(name)) continue;
    problems.push(`Anthropic's API refuses the argument "${name}". Use up to 64 letters, digits, _ . or -.`);
  }
  return problems;
}
