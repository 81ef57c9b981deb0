// What a tool is, as data. Tabs, manifests and the bridge all describe tools this way.
import { limits } from './limits.ts';

export const effects = ['read', 'write', 'destructive', 'needs-click'] as const;
export type Effect = (typeof effects)[number];

export type JsonSchema = Record<string, unknown>;

/** A Standard Schema that can also describe itself as JSON Schema, as those of Zod 4 and ArkType do. */
export interface StandardSchema<Output = unknown> {
  readonly '~standard': {
    readonly validate: (value: unknown) => Verdict<Output> | Promise<Verdict<Output>>;
    readonly jsonSchema: { readonly input: (options: { target: 'draft-2020-12' }) => JsonSchema };
    readonly types?: { readonly output: Output } | undefined;
  };
}

type Verdict<Output> =
  { readonly value: Output; readonly issues?: undefined } | { readonly issues: readonly Issue[] };

interface Issue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

export type InputSchema = StandardSchema | JsonSchema;

/** An argument that the agent writes as `{path}` or `{url}`, and that `run` receives as a `File`. */
export interface FileSpec {
  /** Media types and extensions, as in `<input accept>`. */
  accept?: string;
  description?: string;
  optional?: boolean;
  maxBytes?: number;
}

export type FileSpecs = Record<string, FileSpec>;

export interface ToolSpec<Input extends InputSchema = InputSchema, Files extends FileSpecs = FileSpecs> {
  name: string;
  title?: string;
  description: string;
  input?: Input;
  effect: Effect;
  /** With accounts, the agent's key must hold this scope. */
  scope?: string;
  files?: Files;
  /** Lets the agent call this read tool in every tab at once, with `tab: "all"`. */
  diagnostic?: boolean;
}

export const fixedToolNames = [
  'session_connect',
  'session_status',
  'session_list_tabs',
  'session_select_tab',
  'session_disconnect',
  'tool_list',
  'tool_call',
  'tool_wait',
] as const;
export type FixedToolName = (typeof fixedToolNames)[number];

const reservedArguments = ['tab', 'confirm'];

export const isStandard = (schema: InputSchema): schema is StandardSchema => '~standard' in schema;

/** What is wrong with a tool's name, if anything. Dots are legal in MCP, but model APIs refuse them. */
export function nameProblem(name: unknown): string | undefined {
  if (typeof name !== 'string' || !/^[\w-]{1,64}$/.test(name)) {
    return 'its name must be 1 to 64 letters, digits, _ or -';
  }
  if (fixedToolNames.some((fixed) => fixed === name)) return 'its name is reserved, so choose another';
}

/** The JSON Schema of a tool's `input`. Throws, for the tool's author, when the definition is unusable. */
export function checkedInput(spec: ToolSpec): JsonSchema {
  const refuse = (problem: string): never => {
    throw new TypeError(`Tabwire cannot use the tool "${spec.name}": ${problem}.`);
  };
  const problem = nameProblem(spec.name);
  if (problem) refuse(problem);
  if (typeof spec.description !== 'string' || !spec.description.trim()) refuse('give it a description');
  if (!effects.includes(spec.effect)) refuse(`its effect must be one of ${effects.join(', ')}`);
  if (spec.diagnostic && spec.effect !== 'read') refuse('only a read tool can be a diagnostic');

  const { input = { type: 'object' } } = spec;
  let schema: JsonSchema = {};
  let size = 0;
  try {
    schema = isStandard(input) ? input['~standard'].jsonSchema.input({ target: 'draft-2020-12' }) : input;
    size = JSON.stringify({ ...spec, input: schema }).length;
  } catch (error) {
    refuse(`its input must be JSON Schema, or a schema that converts to it (${error})`);
  }
  if ((schema.type ?? 'object') !== 'object') refuse('its input must describe an object');
  if (size > limits.toolBytes) refuse(`its definition is over ${limits.toolBytes} bytes, so shorten it`);

  const names = [
    ...reservedArguments,
    ...Object.keys(schema.properties ?? {}),
    ...Object.keys(spec.files ?? {}),
  ];
  const taken = names.find((name, index) => names.indexOf(name) < index);
  if (taken) refuse(`the argument name "${taken}" is taken, so choose another`);
  return schema;
}

/** A tool as it travels and as manifests hold it: its spec, with `input` as JSON Schema. */
export function describeTool(spec: ToolSpec): ToolSpec<JsonSchema> & { input: JsonSchema } {
  const { name, title, description, effect, scope, files, diagnostic } = spec;
  return { name, title, description, effect, scope, files, diagnostic, input: checkedInput(spec) };
}
