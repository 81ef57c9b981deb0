// Which of the sessions on offer the person can pair with, and why the others are no use.
import { type Grant, type Offer, protocolVersion } from '../protocol/messages.ts';
import type { Account } from './browser/account.ts';
import type { App } from './create.ts';
import { accountId } from './identity.ts';
import { type Found, pathOf } from './link/finder.ts';
import { remembered, sessions, thisTab } from './storage.ts';
import type { Consent } from './types.ts';
import type { Problem, WaitingAgent } from './view.ts';

export interface Candidate {
  found: Found;
  agent: WaitingAgent;
  /** By which this browser remembers the agent. */
  grant: Grant | undefined;
}

export function accountProblem(account: Account | undefined, serverDown: boolean): Problem | undefined {
  if (serverDown) return { kind: 'server-down' };
  if (account?.latest === 'signed-out') return { kind: 'signed-out' };
  if (account?.latest?.access === false) return { kind: 'access-off' };
}

function offerProblem({ version, keyed, session }: Offer, account: Account | undefined): Problem | undefined {
  if (version !== protocolVersion)
    return { kind: version < protocolVersion ? 'bridge-too-old' : 'bridge-too-new' };
  if (!account) return keyed ? { kind: 'no-server' } : undefined;
  if (!keyed) return { kind: 'no-key' };
  if (!account.session(session)) return { kind: 'other-account' };
}

function earlierLimits(session: string, rememberedConsent: Consent | undefined): Partial<Consent> {
  const tab = thisTab.read();
  const consent = tab?.session === session ? tab.consent : rememberedConsent;
  return {
    ...((consent?.readOnly || sessions.read(session)?.readOnly) && { readOnly: true }),
    ...(consent?.destructive === 'ask' && { destructive: 'ask' }),
  };
}

function candidate(found: Found, app: App, account: Account | undefined): Candidate {
  const { session, agent: name, remembers } = found.offer;
  const key = account?.session(session)?.key;
  const tools = { read: 0, write: 0, destructive: 0, 'needs-click': 0 };
  for (const { tool } of app.registry.tools.values()) {
    if (!key || tool.scope === undefined || key.scopes.includes(tool.scope)) tools[tool.effect]++;
  }
  const owner = accountId(app.options, account);
  const memory = remembers
    .map(remembered.read)
    .find((record) => record?.agent === name && record.account === owner);
  const grant = memory?.grant;
  const scopes = key?.scopes.map((scope) => account?.signedIn?.scopes[scope] ?? scope) ?? [];
  return {
    found,
    grant,
    agent: {
      session,
      name,
      tools,
      path: pathOf(found.source),
      key: key && { name: key.name, scopes },
      remembered: grant !== undefined,
      earlier: earlierLimits(session, memory?.consent),
    },
  };
}

/** `direct` is why loopback is out of reach, where that is known. */
export function survey(found: Found[], app: App, account: Account | undefined, direct: Problem | undefined) {
  const candidates = new Map<string, Candidate>();
  let problem: Problem | undefined;
  // Until the server has answered, nothing can be said of any offer.
  for (const each of account && !account.latest ? [] : found) {
    const { waiting, version, session } = each.offer;
    if ((!waiting && version === protocolVersion) || candidates.has(session)) continue;
    const unusable = offerProblem(each.offer, account);
    if (unusable) problem ??= unusable;
    else candidates.set(session, candidate(each, app, account));
  }
  const shutOut = direct?.kind === 'loopback-denied' || direct?.kind === 'loopback-blocked';
  if (shutOut && account?.signedIn?.relay && account.signedIn.sessions.some(({ relay }) => !relay))
    problem ??= { kind: 'relay-off' };
  return { candidates: [...candidates.values()], problem };
}
