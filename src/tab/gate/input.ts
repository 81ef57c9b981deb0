// Checks a call's arguments against the tool's full schema, and sets its file arguments apart.
import { tooDeep } from '../../protocol/depth.ts';
import { Failure, messageOf } from '../../protocol/failure.ts';
import { limits } from '../../protocol/limits.ts';
import { schemaProblem } from '../../protocol/schema-keywords.ts';
import { isStandard, type JsonSchema, type StandardSchema } from '../../protocol/tools.ts';
import type { Registered } from '../registry.ts';
import type { FileReference } from '../types.ts';
import { appFault, hookFailure, notLoaded } from './faults.ts';

type Fields = Record<string, unknown>;
type Check = (fields: Fields) => Fields | Promise<Fields>;
type Verdict = Awaited<ReturnType<StandardSchema['~standard']['validate']>>;

interface Checked {
  fields: Fields;
  references: Record<string, FileReference>;
}

const problemsShown = 5;
const enclosing = ['properties', 'additionalProperties', 'items', 'prefixItems', '$ref'];
const checks = new WeakMap<Registered, Check>();

function invalid(problems: string[]): Failure {
  const more = problems.length - problemsShown;
  const shown = problems.slice(0, problemsShown).map((problem) => problem.slice(0, 300).replace(/\.$/, ''));
  return new Failure(
    'invalid-input',
    `${shown.join('; ')}${more > 0 ? `; and ${more} more` : ''}. Nothing ran.`,
  );
}

function fieldsOf(verdict: Verdict): Fields {
  if (!verdict.issues) return verdict.value as Fields;
  throw invalid(
    verdict.issues.map(({ message, path = [] }) => {
      const place = path.map((step) => String(typeof step === 'object' ? step.key : step)).join('.');
      return place ? `${place}: ${message}` : message;
    }),
  );
}

function byStandardSchema(tool: string, schema: StandardSchema): Check {
  const threw = (error: unknown): never => {
    throw hookFailure(`The input schema of ${tool}`, error);
  };
  return (fields) => {
    try {
      const verdict = schema['~standard'].validate(fields);
      return verdict instanceof Promise ? verdict.then(fieldsOf, threw) : fieldsOf(verdict);
    } catch (error) {
      return threw(error);
    }
  };
}

async function byJsonSchema(tool: string, schema: JsonSchema): Promise<Check> {
  const broken = (error: unknown) =>
    appFault(`The input schema of ${tool} is malformed, so nothing ran: ${messageOf(error).split('\n')[0]}.`);
  const problem = schemaProblem(schema);
  if (problem) throw broken(problem);
  const { Validator } = await import('@cfworker/json-schema').catch(notLoaded('Nothing ran.'));
  try {
    // The validator writes its notes into the schema, and the app's own may be frozen.
    const validator = new Validator(
      JSON.parse(JSON.stringify(schema)),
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
      const causes = errors.filter(({ keyword }) => !enclosing.includes(keyword));
      throw invalid(
        causes.map(({ instanceLocation, keyword, error }) => {
          const place = decodeURI(instanceLocation).slice(2).replaceAll('/', '.') || 'input';
          return `${place}: ${keyword === 'false' ? 'The schema has no place for this' : error}`;
        }),
      );
    };
  } catch (error) {
    throw broken(error);
  }
}

function fileReference(field: string, written: unknown): FileReference {
  const { path, url } = typeof written === 'object' ? Object(written) : ({} as Fields);
  if (/^\s*https?:\/\//i.test(typeof path === 'string' ? path : ''))
    throw invalid([`${field}: give a web address as {"url": "…"}`]);
  if (/^\s*(file:|\/|~)/i.test(typeof url === 'string' ? url : ''))
    throw invalid([`${field}: give a file on this computer as {"path": "…"}`]);
  if (typeof path === 'string' && path && !url) return { path };
  if (typeof url === 'string' && url && !path) return { url };
  throw invalid([`${field}: give a file as either {"path": "…"} or {"url": "…"}`]);
}

/** Throws or rejects with a `Failure`. Most checks need no waiting, and then there is no promise. */
export function checkInput(registered: Registered, args: Fields): Checked | Promise<Checked> {
  const { name, input, files = {} } = registered.tool;
  if (tooDeep(args))
    throw new Failure('too-large', `The arguments nest over ${limits.depth} deep. Nothing ran.`);

  const written = { ...args };
  const references: Record<string, FileReference> = {};
  for (const [field, { optional }] of Object.entries(files)) {
    // Models often write null or "" for an optional argument that they mean to leave out.
    if (!optional || (written[field] ?? '') !== '') references[field] = fileReference(field, written[field]);
    delete written[field];
  }
  // A tool that declares no input is handed none.
  if (!input) return { fields: {}, references };

  const apply = (check: Check) => {
    checks.set(registered, check);
    const fields = check(written);
    return fields instanceof Promise
      ? fields.then((value) => ({ fields: value, references }))
      : { fields, references };
  };
  const known = checks.get(registered);
  if (known) return apply(known);
  return isStandard(input) ? apply(byStandardSchema(name, input)) : byJsonSchema(name, input).then(apply);
}
