// Whose pairing this is: by the app's server where it has one, else by the app's own word.
import { Failure } from '../protocol/failure.ts';
import type { Account } from './browser/account.ts';
import type { TabwireOptions } from './types.ts';

export type Verdict =
  | { is: 'stands'; scopes: string[] | undefined; pass: string | undefined; owner: string | undefined }
  /** The app has not said yet who is signed in. */
  | { is: 'unknown' }
  | { is: 'session-over' }
  | { is: 'other-person' };

/** Null where the app knows no accounts, or nobody is signed in. */
export const accountId = (options: TabwireOptions, account: Account | undefined): string | null =>
  (account ? account.signedIn?.account.id : options.account?.()) ?? null;

/**
 * Goes by the server's latest answer. Whether that is recent enough is the caller's concern.
 * An app's `undefined` means that it is still loading, unless the pairing has `stood` on this page.
 */
export function judge(
  held: { session: string; account: string | null },
  options: TabwireOptions,
  account: Account | undefined,
  stood: boolean,
): Verdict {
  const known = account ? account.latest : options.account ? options.account() : null;
  if (known === undefined && (account || (held.account !== null && !stood))) return { is: 'unknown' };
  if (accountId(options, account) !== held.account) return { is: 'other-person' };
  if (!account) return { is: 'stands', scopes: undefined, pass: undefined, owner: held.account ?? undefined };
  const session = account.session(held.session);
  if (!session) return { is: 'session-over' };
  return {
    is: 'stands',
    scopes: session.key.scopes,
    pass: session.pass,
    owner: account.signedIn?.account.name,
  };
}

const refusals = {
  unknown: 'The app does not know yet who is signed in. Nothing ran.',
  'session-over': 'The key was revoked, agent access was turned off, or the session was ended.',
  'other-person': 'The person has signed out or changed account, which ends the session.',
};

export const refusal = (verdict: keyof typeof refusals) => new Failure('forbidden', refusals[verdict]);
