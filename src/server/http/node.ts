import type { IncomingMessage } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import type { Config } from '../config.ts';
import type { TabwireServer } from '../types.ts';

/** What Express and its body parsers add to a request. */
interface ExpressRequest extends IncomingMessage {
  originalUrl?: string;
  body?: unknown;
}

/** Puts back a body that the app's own parser has read already, where the adapter looks for one. */
function restoreBody(request: ExpressRequest): void {
  const { body, headers } = request;
  if (!request.readableEnded || body === undefined) return;
  if (typeof body === 'string' || body instanceof Uint8Array) {
    Object.assign(request, { rawBody: Buffer.from(body) });
    return;
  }
  const isForm = headers['content-type']?.startsWith('application/x-www-form-urlencoded');
  const text = isForm ? String(new URLSearchParams(body as Record<string, string>)) : JSON.stringify(body);
  Object.assign(request, { rawBody: Buffer.from(text) });
}

export function nodeHandler(
  { path, manifest }: Config,
  fetch: TabwireServer['fetch'],
): TabwireServer['handle'] {
  // By default the adapter replaces the process's global Request and Response, which are the app's too.
  // Without that its requests are only lookalikes, and `authenticate` is promised a real one.
  const listener = getRequestListener(
    (request) => {
      const { url, method, body, signal } = request;
      const init = { method, headers: [...request.headers], body, signal, duplex: 'half' };
      return fetch(new Request(url, init));
    },
    { overrideGlobalObjects: false },
  );
  return (request: ExpressRequest, response, next) => {
    const url = request.originalUrl ?? request.url ?? '';
    if (next && !url.startsWith(`${path}/`) && url.split('?')[0] !== manifest.path) return next();
    request.url = url;
    restoreBody(request);
    void listener(request, response);
  };
}
