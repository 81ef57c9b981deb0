// The bridge's outgoing connections. HTTP and WebSocket take the same route, and load on first use.
import type { IncomingMessage } from 'node:http';
import type { WebSocket } from 'ws';
import { messageOf } from '../protocol/failure.ts';
import { limits } from '../protocol/limits.ts';
import { webSocketOptions } from '../switchboard/websocket.ts';

const tooLate = 'No answer came in time.';

/** Like `fetch`, but a redirect is returned and never followed, since requests may carry the key. */
export async function request(url: URL | string, init: RequestInit = {}): Promise<Response> {
  const target = new URL(url);
  const { routeTo, settingsPath } = await import('./route.ts');
  const { request: send } = await (target.protocol === 'https:' ? import('node:https') : import('node:http'));
  const signal = init.signal ?? undefined;
  const asked = new Request(target, init);
  const body = Buffer.from(await asked.arrayBuffer());
  const options = {
    ...(await routeTo(target, signal)),
    method: asked.method,
    headers: { 'user-agent': 'tabwire', ...Object.fromEntries(asked.headers) },
    signal,
  };
  const reply = await new Promise<IncomingMessage>((resolve, reject) => {
    send(target, options, resolve)
      .on('error', (error) => reject(unreachable(target, error, settingsPath())))
      .end(body.length > 0 ? body : undefined);
  });
  return asResponse(reply);
}

async function asResponse(reply: IncomingMessage): Promise<Response> {
  const { Readable } = await import('node:stream');
  const { statusCode: status = 502, headersDistinct } = reply;
  const headers = Object.entries(headersDistinct).flatMap(([name, values = []]) =>
    values.map((value): [string, string] => [name, value]),
  );
  if (![204, 205, 304].includes(status)) {
    return new Response(Readable.toWeb(reply) as ReadableStream, { status, headers });
  }
  reply.resume();
  return new Response(null, { status, headers });
}

/** Resolves with an open socket, which holds its messages until it has a listener for them. */
export async function openWebSocket(
  url: URL | string,
  headers: Record<string, string> = {},
): Promise<WebSocket> {
  const target = new URL(url);
  const [{ routeTo, settingsPath }, { WebSocket }] = await Promise.all([import('./route.ts'), import('ws')]);
  const late = new AbortController();
  const options = { ...webSocketOptions, ...(await routeTo(target, late.signal)), headers };
  const socket = new WebSocket(target, options);
  return new Promise((resolve, reject) => {
    const fail = (error: unknown) => {
      clearTimeout(timer);
      reject(unreachable(target, error, settingsPath()));
    };
    const timer = setTimeout(() => {
      fail(tooLate);
      late.abort();
      socket.terminate();
    }, limits.handshakeMs);
    socket.on('error', fail);
    socket.once('open', () => {
      clearTimeout(timer);
      socket.pause();
      socket.on('newListener', (event) => event === 'message' && socket.resume());
      resolve(socket);
    });
  });
}

function unreachable(url: URL, cause: unknown, settingsPath: string): Error {
  const { code = '', cause: abortReason } = Object(cause) as NodeJS.ErrnoException;
  // A host with several addresses fails with an AggregateError, whose own message is empty.
  const first = cause instanceof AggregateError ? cause.errors[0] : cause;
  const reason = Object(abortReason).name === 'TimeoutError' ? tooLate : messageOf(first).trim();
  const advice = /SELF_SIGNED|UNABLE_TO_(GET_ISSUER|VERIFY)/.test(code)
    ? ` (${code}). If your network has its own certificate authority, name its file as "caFile" in ${settingsPath}.`
    : '';
  return new Error(`Could not reach ${url.host}: ${reason}${advice}`, { cause });
}
