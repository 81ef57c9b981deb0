// Downloads a URL that an agent named, without letting it reach into the server's own network.
import { lookup } from 'node:dns';
import { type FileHandle, open, unlink } from 'node:fs/promises';
import { isIP, type LookupFunction } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';
import { Readable } from 'node:stream';
import { Agent, fetch, type Response } from 'undici';
import { randomId } from '../../protocol/bytes.ts';
import { messageOf } from '../../protocol/failure.ts';
import { limits } from '../../protocol/limits.ts';
import { Refusal } from '../refusal.ts';
import { mayConnect, type Range } from './address.ts';

interface Rules {
  alsoAllow: Range[];
  signal: AbortSignal;
  maxBytes?: number;
  maxMs?: number;
}

const redirects = [301, 302, 303, 307, 308];

const notPublic = () => new Refusal('forbidden', 'The server downloads from public addresses only.');

/** The socket connects to the very addresses that were checked, so a name cannot change in between. */
const guardedLookup =
  (alsoAllow: Range[]): LookupFunction =>
  (hostname, options, done) =>
    lookup(hostname, options, (error, found, family) => {
      if (error) return done(error, found, family);
      const addresses = typeof found === 'string' ? [found] : found.map(({ address }) => address);
      done(addresses.every((address) => mayConnect(address, alsoAllow)) ? null : notPublic(), found, family);
    });

function checkedUrl(text: string, base: URL | undefined, alsoAllow: Range[]): URL {
  const url = URL.canParse(text, base) ? new URL(text, base) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new Refusal('invalid-input', 'Give an http or https URL, with no user name or password in it.');
  }
  // An address in a URL is never looked up. The parser has already put it in its usual form.
  const host = url.hostname.replace(/^\[|\]$/g, '');
  if (isIP(host) && !mayConnect(host, alsoAllow)) throw notPublic();
  return url;
}

async function follow(text: string, dispatcher: Agent, { alsoAllow, signal }: Rules) {
  let url = checkedUrl(text, undefined, alsoAllow);
  for (let hops = 0; hops <= limits.importRedirects; hops++) {
    const response = await fetch(url, {
      dispatcher,
      signal,
      redirect: 'manual',
      headers: { 'user-agent': 'Tabwire' },
    });
    if (response.ok) return { url, response };
    await response.body?.cancel();
    const location = redirects.includes(response.status) && response.headers.get('location');
    if (!location) throw new Refusal('file-failed', `${url.host} answered with status ${response.status}.`);
    url = checkedUrl(location, url, alsoAllow);
  }
  throw new Refusal('file-failed', `The URL redirects more than ${limits.importRedirects} times.`);
}

/** `fetch` has decompressed the body, so this counts what the tab would get. */
async function save({ headers, body }: Response, file: FileHandle, maxBytes: number): Promise<number> {
  const tooLarge = new Refusal('too-large', `A file from a URL may hold ${maxBytes} bytes.`);
  if (Number(headers.get('content-length')) > maxBytes) throw tooLarge;
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > maxBytes) throw tooLarge;
    await file.appendFile(chunk);
  }
  return size;
}

function nameOf({ pathname }: URL): string {
  const name = percentDecode(pathname).split(/[/\\]/).at(-1) ?? '';
  return [...name.replace(/\p{Cc}/gu, '')].slice(-200).join('') || 'download';
}

/**
 * The file goes to disk first. That bounds memory, and lets a download that fails half way be refused with
 * its reason, where a stream could only be cut short.
 */
export async function download(text: string, rules: Rules) {
  const { maxBytes = limits.importBytes, maxMs = limits.importMs } = rules;
  const path = join(tmpdir(), `tabwire-${randomId()}`);
  const file = await open(path, 'wx+', 0o600);
  const dispatcher = new Agent({ connect: { lookup: guardedLookup(rules.alsoAllow) } });
  const deadline = AbortSignal.timeout(maxMs);
  try {
    // With no name, it goes when it is closed, even by a crash.
    await unlink(path);
    const signal = AbortSignal.any([rules.signal, deadline]);
    const { url, response } = await follow(text, dispatcher, { ...rules, signal });
    return {
      name: nameOf(url),
      type: response.headers.get('content-type') ?? 'application/octet-stream',
      size: await save(response, file, maxBytes),
      body: Readable.toWeb(file.createReadStream({ start: 0 })) as ReadableStream,
    };
  } catch (error) {
    await file.close();
    const cause = error instanceof TypeError ? (error.cause ?? error) : error;
    if (cause instanceof Refusal) throw cause;
    const reason = deadline.aborted ? `it took more than ${maxMs / 1000} s` : messageOf(cause);
    throw new Refusal('file-failed', `The download failed: ${reason}.`);
  } finally {
    await dispatcher.destroy();
  }
}
