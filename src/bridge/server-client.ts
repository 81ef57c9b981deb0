// One request to an app's server. Only Tabwire's own refusals count as refusals: a proxy's 401 or an
// error page is an outage, and an outage ends nothing.
import type * as z from 'zod/mini';
import { apiError } from '../protocol/api.ts';
import { readText } from '../protocol/body.ts';
import type { ErrorCode } from '../protocol/errors.ts';
import { asFailure, Failure } from '../protocol/failure.ts';
import { limits } from '../protocol/limits.ts';
import { parse } from '../protocol/messages.ts';
import { request } from './net.ts';

export interface ServerRequest<Reply> {
  method: 'GET' | 'POST' | 'PUT' | 'DELETE';
  /** Relative to the server's URL, whose path ends in `/`. */
  path: string;
  key?: string;
  body?: unknown;
  /** Without it, the answer must be 204. */
  reply?: z.ZodMiniType<Reply>;
}

const refusals = new Map<string, ErrorCode>([
  ['key-invalid', 'key-invalid'],
  ['access-off', 'access-off'],
  ['rate-limited', 'rate-limited'],
  ['too-many-keys', 'rate-limited'],
  ['session-ended', 'session-ended'],
]);

function whyNot(url: URL, { status, headers }: Response, text: string): Failure {
  const refusal = status >= 400 ? parse(apiError, text) : undefined;
  const code = refusals.get(refusal?.error ?? '');
  if (code) return new Failure(code, refusal?.detail);
  const answered = `${url.origin}${url.pathname} answered with status ${status}`;
  const failure = (more: string) => new Failure('server-unreachable', answered + more);
  if (refusal?.detail) return failure(`: ${refusal.detail}`);
  if (status >= 300 && status < 400) return failure(', and redirects are not followed.');
  if (!headers.get('content-type')?.includes('html')) return failure(', but not as Tabwire does.');
  return failure(' and a web page. The app may be down, or a proxy or sign-in page may be in the way.');
}

/** Rejects with a `Failure`. */
export async function askServer<Reply = void>(server: URL, asked: ServerRequest<Reply>): Promise<Reply> {
  const { method, path, key, body, reply } = asked;
  const url = new URL(path, server);
  try {
    const response = await request(url, {
      method,
      headers: { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(limits.requestMs),
    });
    if (!reply && response.status === 204) return undefined as Reply;
    const text = (await readText(response, limits.controlBytes)) ?? '';
    const value = reply && response.ok ? parse(reply, text) : undefined;
    if (value === undefined) throw whyNot(url, response, text);
    return value;
  } catch (error) {
    throw asFailure(error, 'server-unreachable');
  }
}
