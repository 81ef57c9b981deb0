// Decides whether an upgrade request may join the relay, and as whom.
import type { IncomingMessage } from 'node:http';
import { admitKey, admitPerson, checkOrigin, refusalFor, type Services, signedIn } from '../admission.ts';
import type { Config } from '../config.ts';
import { readId } from '../http/input.ts';
import { Refusal } from '../refusal.ts';
import type { Visitor } from './room.ts';

function toRequest({ site }: Config, url: string, rawHeaders: string[]): Request {
  const headers = new Headers();
  for (let at = 0; at < rawHeaders.length; at += 2)
    headers.append(rawHeaders[at] ?? '', rawHeaders[at + 1] ?? '');
  return new Request(new URL(url, site), { headers });
}

/** Kept as long as the socket, so it holds on to the headers and nothing more. */
const signInCheck = (config: Config, url: string, rawHeaders: string[], account: string) => () =>
  signedIn(config, toRequest(config, url, rawHeaders)).then(
    (current) => current?.id === account,
    // An outage of the app ends nothing.
    (error) => refusalFor(config, error).code === 'unavailable',
  );

export async function identify(
  { config, store }: Services,
  { url = '', rawHeaders }: IncomingMessage,
): Promise<Visitor> {
  const request = toRequest(config, url, rawHeaders);
  const session = new URL(request.url).searchParams.get('session');
  if (session !== null) {
    const owner = await admitKey(store, request);
    await store.accounts.spend(owner.account, 'dialsPerMinute');
    const dial = await store.sessions.dial(readId(session), owner);
    return { party: 'bridge', account: owner.account, session, dial };
  }
  const origin = checkOrigin(config, request);
  const { id: account } = await admitPerson(config, request);
  if (!(await store.accounts.hasAccess(account))) throw new Refusal('access-off');
  await store.accounts.spend(account, 'dialsPerMinute');
  return { party: 'tab', account, origin, stillSignedIn: signInCheck(config, url, rawHeaders, account) };
}
