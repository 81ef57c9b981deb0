// Checks a call's arguments against the tool's full schema, and sets its file arguments apart.
import { tooDeep } from '../../protocol/depth.ts';
import { Failure, messageOf } from '../../protocol/failure.ts';
import { limits } from '../../protocol/limits.ts';
import { isStandard, type JsonSchema, type StandardSchema } from '../../protocol/tools.ts';
import type { Registered } from '../registry.ts';
import type { FileReference } from '../types.ts';

type Fields = Record<string, unknown>;
type Check = (fields: Fields) => Fields | Promise<Fields>;

const problemsShown = 5;
const checks = new WeakMap<Registered, Check>();

function invalid(problems: string[]): Failure {
  const more = problems.length - problemsShown;
  const shown = problems.slice(0, problemsShown).map((problem) => problem.slice(0, 300));
  return new Failure(
    'invalid-input',
    `${shown.join('; ')}${more > 0 ? `; and ${more} more` : ''}. Nothing ran.`,
  );
}

const byStandardSchema =
  (schema: StandardSchema): Check =>
  async (fields) => {
    const verdict = await schema['~standard'].validate(fields);
    if (!verdict.issues) return verdict.value as Fields;
    throw invalid(
      verdict.issues.map(({ message, path = [] }) => {
        const place = path.map((step) => String(typeof step === 'object' ? step.key : step)).join('.');
        return place ? `${place}: ${message}` : message;
      }),
    );
  };

async function byJsonSchema(schema: JsonSchema): Promise<Check> {
  const { Validator } = await import('@cfworker/json-schema');
  const broken = (error: unknown) =>
    new Failure(
      'tool-failed',
      `Its input schema is broken, so nothing ran. The app must mend it: ${messageOf(error)}`,
    );
  try {
    // The validator writes its notes into the schema, and the app's own may be frozen.
    const validator = new Validator(
      structuredClone(schema),
      /draft-07/.test(String(schema.$schema)) ? '7' : '2020-12',
    );
    return (fields) => {
      let errors: ReturnType<typeof validator.validate>['errors'];
      try {
        ({ errors } = validator.validate(fields));
      } catch (error) {
        throw broken(error);
      }
      if (errors.length === 0) return fields;
      // Each wrong value also fails every object and array around it, which tells the agent nothing.
      const causes = errors.filter(({ keyword }) => !['properties', 'items', '$ref'].includes(keyword));
      throw invalid(
        causes.map(({ instanceLocation, error }) => `${instanceLocation.slice(2) || 'input'}: ${error}`),
      );
    };
  } catch (error) {
    throw broken(error);
  }
}

function fileReference(field: string, written: unknown): FileReference {
  const { path, url } = typeof written === 'object' ? Object(written) : ({} as Fields);
  if (typeof path === 'string' && path && !url) return { path };
  if (typeof url === 'string' && url && !path) return { url };
  throw invalid([`${field}: give a file as either {"path": "…"} or {"url": "…"}`]);
}

export async function checkInput(registered: Registered, args: Fields) {
  const { input, files = {} } = registered.tool;
  if (tooDeep(args))
    throw new Failure('too-large', `The arguments nest over ${limits.depth} deep. Nothing ran.`);

  const written = { ...args };
  const references: Record<string, FileReference> = {};
  for (const [field, { optional }] of Object.entries(files)) {
    if (!optional || (written[field] ?? undefined) !== undefined)
      references[field] = fileReference(field, written[field]);
    delete written[field];
  }
  // A tool that declares no input is handed none.
  if (!input) return { fields: {} as Fields, references };

  let check = checks.get(registered);
  if (!check) {
    check = isStandard(input) ? byStandardSchema(input) : await byJsonSchema(input);
    checks.set(registered, check);
  }
  return { fields: await check(written), references };
}
