// Reads the arguments of a fixed tool by the very schema that is published for it.
import { Failure } from '../protocol/failure.ts';
import type { FixedToolName } from '../protocol/tools.ts';
import { fixedTools } from './mcp/fixed-tools.ts';
import { reviveArguments } from './schemas.ts';

interface Arguments extends Record<FixedToolName, object> {
  session_connect: { open?: boolean };
  session_status: { wait?: boolean };
  session_select_tab: { tab: string };
  tool_list: { name?: string; tab?: string };
  tool_call: { name: string; arguments?: Record<string, unknown>; tab?: string; confirm?: boolean };
  tool_wait: { handle: string; cancel?: boolean };
}

export function fixedArguments<Name extends FixedToolName>(
  name: Name,
  written: Record<string, unknown>,
): Arguments[Name] {
  const { inputSchema } = fixedTools[name];
  // Models often write null for an optional argument that they mean to leave out.
  const given = Object.entries(reviveArguments(inputSchema, written)).filter(([, value]) => value !== null);
  const refuse = (problem: string) => new Failure('invalid-input', `${name} ${problem}.`);
  for (const [key, value] of given) {
    const type = Object.hasOwn(inputSchema.properties, key) && inputSchema.properties[key]?.type;
    if (!type)
      throw refuse(`takes no ${JSON.stringify(key)}, only ${Object.keys(inputSchema.properties).join(', ')}`);
    if (typeof value !== type || Array.isArray(value)) throw refuse(`needs ${key} to be of type ${type}`);
  }
  const missing = inputSchema.required?.find((key) => !given.some(([each]) => each === key));
  if (missing) throw refuse(`needs ${missing}`);
  return Object.fromEntries(given) as Arguments[Name];
}
