// The tab's own line to the app's server. Scopes and passes come from here, never from the bridge.
import { type AccountReply, accountReply, apiError, fileNameHeader } from '../../protocol/api.ts';
import { stopwatch, systemClock } from '../../protocol/clock.ts';
import { isErrorCode } from '../../protocol/errors.ts';
import { Failure } from '../../protocol/failure.ts';
import { limits } from '../../protocol/limits.ts';
import { parse } from '../../protocol/messages.ts';
import type { FileFacts } from '../gate/imports.ts';

const patienceMs = 5000;

const outage = (why: string) =>
  new Failure('server-unreachable', `The tab could not check the account: ${why}. Nothing ran.`);

export class Account {
  readonly #server: string;
  /** Undefined until the server has answered. */
  latest: AccountReply | 'signed-out' | undefined;
  #age = () => Number.POSITIVE_INFINITY;
  #asking: Promise<AccountReply | undefined> | undefined;
  readonly listeners = new Set<() => void>();

  constructor(server: string) {
    this.#server = server.replace(/\/+$/, '');
  }

  get stale(): boolean {
    return this.#age() >= limits.accountMs;
  }

  get signedIn(): AccountReply | undefined {
    return this.latest === 'signed-out' ? undefined : this.latest;
  }

  session(id: string): AccountReply['sessions'][number] | undefined {
    return this.signedIn?.sessions.find((session) => session.id === id);
  }

  /** Resolves with undefined when nobody is signed in. Rejects with a `Failure` when there is no usable answer. */
  refresh(): Promise<AccountReply | undefined> {
    this.#asking ??= this.#ask().finally(() => {
      this.#asking = undefined;
    });
    return this.#asking;
  }

  /** Ends a session even if its bridge is out of reach. */
  endSession(id: string): void {
    this.#fetch(`/sessions/${id}`, { method: 'DELETE', keepalive: true }).catch(() => {});
  }

  async download(
    session: string,
    url: string,
    signal: AbortSignal,
  ): Promise<FileFacts & { body: ReadableStream<Uint8Array> }> {
    const headers = { 'content-type': 'application/json' };
    const response = await this.#fetch('/imports', {
      method: 'POST',
      headers,
      body: JSON.stringify({ session, url }),
      signal,
    });
    if (!response.ok || !response.body) {
      const { error = '', detail = `The server answered ${response.status}.` } =
        parse(apiError, await response.text()) ?? {};
      throw new Failure(isErrorCode(error) ? error : 'file-failed', detail);
    }
    const name = decodeURIComponent(response.headers.get(fileNameHeader) ?? 'download');
    return { name, type: response.headers.get('content-type') ?? '', size: undefined, body: response.body };
  }

  #fetch(path: string, init: RequestInit): Promise<Response> {
    return fetch(`${this.#server}/account${path}`, {
      credentials: 'include',
      cache: 'no-store',
      redirect: 'error',
      ...init,
    });
  }

  async #ask(): Promise<AccountReply | undefined> {
    // An answer is as old as its question.
    const age = stopwatch(systemClock);
    const read = async (response: Response) => ({
      url: response.url,
      status: response.status,
      text: await response.text(),
    });
    const { url, status, text } = await this.#fetch('', { signal: AbortSignal.timeout(patienceMs) })
      .then(read)
      .catch(() => Promise.reject(outage('the server did not answer')));
    const latest = parse(apiError, text)?.error === 'signed-out' ? 'signed-out' : parse(accountReply, text);
    if (!latest) throw outage(`the server answered with status ${status}, and not as Tabwire does`);
    if (latest !== 'signed-out' && latest.relay)
      latest.relay = new URL(latest.relay, url).href.replace(/^http/, 'ws');
    this.latest = latest;
    this.#age = age;
    for (const listener of [...this.listeners]) listener();
    return this.signedIn;
  }
}
