// The offer to join a session that another tab of this browser is paired with. Showing it takes no network.
import { randomId } from '../protocol/bytes.ts';
import { declined, grantExpiry, type SessionRecord, sessions, type TabRecord } from './storage.ts';
import type { Consent } from './types.ts';
import type { Invitation, Problem } from './view.ts';

const careful: Consent = { destructive: 'ask', readOnly: false, inBrowserAgents: false, exactCapture: false };

export class OpenInvitation {
  readonly record: SessionRecord;
  /** A paired tab's options, if one has answered. */
  siblingConsent: Consent | undefined;
  busy = false;
  problem: Problem | undefined;

  constructor(record: SessionRecord) {
    this.record = record;
  }

  /** The most recently used session that this tab has not turned down. One `shown` stays to say what went wrong. */
  static candidate(account: string | null | undefined, shown?: OpenInvitation): SessionRecord | undefined {
    if (window.top !== window) return;
    return sessions
      .all()
      .filter(
        (record) =>
          (!record.quiet || (shown?.problem && shown.record.session === record.session)) &&
          !declined.read(record.session) &&
          (account === undefined || account === record.account),
      )
      .sort((a, b) => b.expires - a.expires)[0];
  }

  get view(): Invitation {
    const { busy } = this;
    const { agent, port, readOnly } = this.record;
    const theirs = this.siblingConsent ?? careful;
    const consent = { ...theirs, readOnly: readOnly || theirs.readOnly };
    return {
      agent,
      consent,
      path: port ? 'direct' : 'relay',
      busy,
      problem: busy ? undefined : this.problem,
    };
  }

  accept(): TabRecord {
    const { session, agent, grant, account, port, expires } = this.record;
    this.busy = true;
    const { consent } = this.view;
    return {
      format: 1,
      session,
      agent,
      grant,
      account,
      port,
      expires,
      consent,
      lock: randomId(),
      paused: false,
      shared: true,
    };
  }

  failed(problem: Problem): void {
    this.problem = problem;
    const record = sessions.read(this.record.session);
    // With no paired tab to notice that the agent has gone, every new tab would be invited for a day.
    if (record && problem.kind === 'agent-gone' && !this.siblingConsent)
      sessions.write({ ...record, quiet: true }, record.session);
  }

  decline(): void {
    declined.write({ expires: grantExpiry() }, this.record.session);
  }
}
