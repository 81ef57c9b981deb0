// Who is asking: a person by the app's cookie, or a bridge by its key. Routes and relay both ask here.
import { messageOf } from '../protocol/failure.ts';
import type { Config } from './config.ts';
import { Refusal } from './refusal.ts';
import type { Store } from './store/store.ts';
import type { Account } from './types.ts';

export interface Services {
  config: Config;
  store: Store;
}

/** Browsers send cookies with requests that other sites start, but they also say which site that was. */
export function checkOrigin({ origins }: Config, { headers }: Request): string {
  const origin = headers.get('origin');
  if (origin && origins.includes(origin)) return origin;
  throw new Refusal('wrong-origin', `Only pages of ${origins.join(' and ')} may do this.`);
}

/** An app's id for a person, as it is stored. Unchecked, all whose id came out undefined would share an account. */
export function accountId(
  id: unknown,
  problem = 'Give the account as the id that `authenticate` returns.',
): string {
  if ((typeof id === 'string' && id) || Number.isSafeInteger(id)) return String(id);
  throw new TypeError(problem);
}

export async function signedIn({ authenticate }: Config, request: Request): Promise<Account | undefined> {
  const account = await authenticate(request);
  if (!account) return undefined;
  const id = accountId(account.id, '`authenticate` must return null or { id, name }, with a string as id.');
  return { id, name: String(account.name ?? id) };
}

export async function admitPerson(config: Config, request: Request): Promise<Account> {
  // A page's GET to its own origin carries no Origin, and no other page can read the answer.
  if (request.method !== 'GET' || request.headers.has('origin')) checkOrigin(config, request);
  const account = await signedIn(config, request);
  if (!account) throw new Refusal('signed-out', 'Sign in first.');
  return account;
}

export async function findKey({ keys }: Store, { headers }: Request) {
  const [, text] = /^Bearer (\S+)$/i.exec(headers.get('authorization') ?? '') ?? [];
  const key = text && (await keys.find(text));
  if (!key) throw new Refusal('key-invalid');
  return key;
}

export async function admitKey(store: Store, request: Request) {
  const { id, account, access } = await findKey(store, request);
  if (!access) throw new Refusal('access-off');
  return { account, keyId: id };
}

/** Logs a failure, and gives what the caller may be told. A fault of ours never reads as a revocation. */
export function refusalFor({ emit }: Config, error: unknown): Refusal {
  if (error instanceof Refusal) {
    emit({ type: 'refused', code: error.code });
    return error;
  }
  emit({ type: 'error', during: 'request', message: messageOf(error) });
  return new Refusal('unavailable', 'The server has a problem. Try again shortly.');
}
