import type { IncomingMessage } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import type { Services } from '../admission.ts';
import type { TabwireServer } from '../types.ts';
import { createFetch } from './app.ts';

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

export function nodeHandler({ config, store }: Services): TabwireServer['handle'] {
  const { path, manifest } = config;
  // By default the adapter replaces the process's global Request and Response, which are the app's too.
  // Without that its requests are only lookalikes. They cost far less, but `authenticate` is promised a real one.
  const authenticate = ({ url, headers }: Request) =>
    config.authenticate(new Request(url, { headers: [...headers] }));
  const listener = getRequestListener(createFetch({ config: { ...config, authenticate }, store }), {
    overrideGlobalObjects: false,
  });
  return (request: ExpressRequest, response, next) => {
    const url = request.originalUrl ?? request.url ?? '';
    if (next && !url.startsWith(`${path}/`) && url.split('?')[0] !== manifest.path) return next();
    request.url = url;
    restoreBody(request);
    void listener(request, response);
  };
}
