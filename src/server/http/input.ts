import type { Context } from 'hono';
import * as z from 'zod/mini';
import { readText } from '../../protocol/body.ts';
import { limits } from '../../protocol/limits.ts';
import { id, parse } from '../../protocol/messages.ts';
import { Refusal } from '../refusal.ts';

export async function readBody({ req }: Context): Promise<string> {
  // HTTP holds a body to its stated length. Read whole, it needs no stream, which is most of a heartbeat's cost.
  const fits = Number(req.header('content-length') ?? Number.NaN) <= limits.requestBytes;
  const text = await (fits ? req.text() : readText(req.raw, limits.requestBytes));
  if (text === undefined) throw new Refusal('too-large', `A request may hold ${limits.requestBytes} bytes.`);
  return text;
}

export async function readJson<Value>(c: Context, schema: z.ZodMiniType<Value>): Promise<Value> {
  const { data, error } = schema.safeParse(parse(z.unknown(), await readBody(c)));
  if (!error) return data;
  const field = error.issues[0]?.path[0];
  throw new Refusal(
    'invalid-input',
    field ? `"${String(field)}" is missing, too long or not valid.` : 'The body must be a JSON object.',
  );
}

export function readId(text: string | null | undefined): string {
  const { data } = id.safeParse(text);
  if (!data) throw new Refusal('not-found', 'That is not an id.');
  return data;
}
