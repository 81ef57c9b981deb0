// Who may come in: the session's code, and the grants that it has issued.
import { randomId, randomSecret } from '../../protocol/bytes.ts';
import { type Cancel, type Clock, stopwatch } from '../../protocol/clock.ts';
import { drawCode } from '../../protocol/code.ts';
import type { Doorkeeper, Ticket } from '../../protocol/handshake.ts';
import { limits } from '../../protocol/limits.ts';
import { type Grant, protocolVersion, type Refusal } from '../../protocol/messages.ts';
import type { Roster, Tab } from './tabs.ts';

interface LiveCode {
  is: 'live';
  code: string;
  serial: number;
  triesLeft: number;
  age(): number;
  cancelExpiry: Cancel;
}

export type CodeState = LiveCode | { is: 'none' | 'used' | 'expired' | 'denied' };

type Use = { for: 'join' } | { for: 'resume'; tab: Tab } | { for: 'hand-off'; age(): number };

export interface Entry extends Ticket {
  /** The tab that is coming back, if this is not a new one. */
  tab: Tab | undefined;
}

export const newGrant = (): Grant => ({ id: randomId(), secret: randomSecret() });

export class Door implements Doorkeeper<Entry> {
  readonly #clock: Clock;
  readonly #changed: () => void;
  readonly #roster: Roster;
  readonly #grants = new Map<string, { grant: Grant; use: Use }>();
  #code: CodeState = { is: 'none' };
  #codesIssued = 0;
  /** The grants by which browsers remember this agent. Each stands in for typing a live code. */
  remembered: Grant[] = [];
  readonly join: Grant;

  constructor(clock: Clock, roster: Roster, changed: () => void) {
    this.#clock = clock;
    this.#changed = changed;
    this.#roster = roster;
    this.join = this.#issue({ for: 'join' });
  }

  /** The code as others should see it. Its last try may still be in the middle of being checked. */
  get code(): CodeState {
    const code = this.#code;
    return code.is === 'live' && (code.triesLeft === 0 || code.age() >= limits.codeMs)
      ? { is: 'expired' }
      : code;
  }

  newCode(): string {
    const code = drawCode();
    this.#setCode({
      is: 'live',
      code,
      serial: ++this.#codesIssued,
      triesLeft: limits.codeTries,
      age: stopwatch(this.#clock),
      cancelExpiry: this.#clock.after(limits.codeMs, () => this.#setCode({ is: 'expired' })),
    });
    return code;
  }

  denied(): void {
    if (this.code.is === 'live') this.#setCode({ is: 'denied' });
  }

  outdated(tabVersion: number): void {
    this.#roster.hint =
      tabVersion > protocolVersion
        ? 'A tab needs a newer bridge. Ask the person to run `npx tabwire@latest install <site>` and restart you.'
        : 'A tab is older than this bridge. Ask the person to reload it, or to install the version that the app names.';
  }

  ticket(grantId: string | undefined): Entry | Refusal {
    const held = grantId === undefined ? undefined : this.#grants.get(grantId);
    const tab = held?.use.for === 'resume' ? held.use.tab : undefined;
    if (!tab && !this.#roster.hasRoom()) return 'too-many-tabs';
    if (held) {
      const { grant, use } = held;
      const stands = () =>
        this.#grants.has(grant.id) && (use.for !== 'hand-off' || use.age() < limits.handOffMs);
      const redeem = () => stands() && (use.for !== 'hand-off' || this.#grants.delete(grant.id));
      return { tab, credential: { grant }, spend: stands, redeem };
    }

    const grant = this.remembered.find(({ id }) => id === grantId);
    if (grantId !== undefined && !grant) return 'unknown-grant';
    const live = this.code;
    if (live.is !== 'live') return 'code-expired';
    return {
      tab,
      credential: grant ? { grant } : { code: live.code },
      spend: () => {
        if (this.code !== live) return false;
        if (!grant && --live.triesLeft === 0) this.#changed();
        return true;
      },
      redeem: () => {
        if (this.#code !== live) return false;
        this.#setCode({ is: 'used' });
        return true;
      },
    };
  }

  /** The grant that the tab came in with lives on until `confirmResume`, in case the new one never arrives. */
  issueResume(tab: Tab, used: Grant | undefined): Grant {
    this.#revoke((use, grant) => use.for === 'resume' && use.tab === tab && grant !== used);
    return this.#issue({ for: 'resume', tab });
  }

  /** Leaves the tab with this grant alone, or with none. */
  confirmResume(tab: Tab, kept: Grant | undefined): void {
    this.#revoke((use, grant) => use.for === 'resume' && use.tab === tab && grant !== kept);
  }

  issueHandOff(): Grant {
    this.#revoke((use) => use.for === 'hand-off' && use.age() >= limits.handOffMs);
    return this.#issue({ for: 'hand-off', age: stopwatch(this.#clock) });
  }

  shut(): void {
    this.#grants.clear();
    this.remembered = [];
    this.#setCode({ is: 'none' });
  }

  #issue(use: Use): Grant {
    const grant = newGrant();
    this.#grants.set(grant.id, { grant, use });
    return grant;
  }

  #revoke(matches: (use: Use, grant: Grant) => boolean): void {
    for (const [id, { use, grant }] of this.#grants) if (matches(use, grant)) this.#grants.delete(id);
  }

  #setCode(code: CodeState): void {
    if (this.#code.is === 'live') this.#code.cancelExpiry();
    this.#code = code;
    this.#changed();
  }
}
