// All that the interface shows and all that it can do. The interface holds no logic of its own.

import type { Path } from '../protocol/messages.ts';
import type { Effect } from '../protocol/tools.ts';
import type { Consent, TabwireState } from './types.ts';

export interface View {
  state: TabwireState;
  /** The chip and the invitation show only on pages that have tools. */
  hasTools: boolean;
  /** Names of other agents that wait for a tab. */
  waiting: string[];
  /** True when this browser remembers the connected agent. */
  remembered: boolean;
  dialog: Dialog | undefined;
  invitation: Invitation | undefined;
  /** The first of the queued questions. */
  question: Question | undefined;
  /** True while a tab that a tool tried to open needs a click. */
  blockedTab: boolean;
  /** Recent calls, oldest first. */
  activity: readonly Activity[];
}

export type Dialog =
  /** A link asked for the dialog. Nothing happens until the person goes on. */
  | { step: 'link' }
  /** The browser may ask about local network access, so say why first. */
  | { step: 'explain' }
  | { step: 'looking'; problem: Problem | undefined }
  | {
      step: 'consent';
      /** With several, the person picks. */
      agents: WaitingAgent[];
      /** The agent that this tab would leave. */
      switchingFrom: string | undefined;
      /** The defaults of the options. */
      consent: Consent;
      /** Which options this app and browser can offer. */
      offers: { restorePoints: boolean; inBrowserAgents: boolean; exactCapture: boolean };
      /** Why the direct path is not in use, where that is known. */
      direct: Problem | undefined;
      busy: boolean;
      problem: Problem | undefined;
    };

export interface WaitingAgent {
  session: string;
  name: string;
  path: Path;
  /** With accounts: the key's name, and the app's wording of each scope that it holds. */
  key: { name: string; scopes: string[] } | undefined;
  /** How many of this page's tools the agent could use, by effect. */
  tools: Record<Effect, number>;
  /** This browser remembers the agent, so no code is needed. */
  remembered: boolean;
  /** The limits that the person set for this agent before. They start out set again. */
  earlier: Partial<Consent>;
}

/** Another tab of this browser is paired, and one click joins this one. */
export interface Invitation {
  agent: string;
  consent: Consent;
  path: Path;
  busy: boolean;
  problem: Problem | undefined;
}

export type Problem =
  | {
      kind:
        | 'no-bridge' // Nothing answered. The dialog keeps looking.
        | 'permission-pending' // The browser's local network prompt may be open.
        | 'loopback-denied' // The person or a policy denied local network access.
        | 'loopback-blocked' // This browser does not let pages reach 127.0.0.1.
        | 'relay-off' // The agent runs with --no-relay, and loopback is out of reach.
        | 'insecure-page' // Not https or localhost, so there is no WebCrypto.
        | 'signed-out'
        | 'access-off'
        | 'other-account' // The agent's key belongs to another account.
        | 'no-key' // The agent's bridge has not logged in to this site.
        | 'no-server' // The bridge uses an account, but this page was not given `server`.
        | 'server-down'
        | 'bridge-too-old'
        | 'bridge-too-new'
        | 'wrong-code'
        | 'code-expired' // Too old, used, or out of tries.
        | 'too-many-tabs'
        | 'agent-gone'; // The bridge stopped answering or no longer knows this browser.
    }
  /** The page's Content-Security-Policy lacks these `connect-src` values. */
  | { kind: 'csp'; connectSrc: string };

export interface Question {
  id: number;
  /** The agent's name, or undefined for an in-browser agent. */
  agent: string | undefined;
  tool: string;
  effect: Effect;
  /** What would happen: from the tool's `describe`, else its title or description. */
  summary: string;
  arguments: unknown;
  /** How many more questions wait behind this one. */
  queued: number;
}

export interface Activity {
  id: number;
  tool: string;
  caller: 'bridge' | 'in-browser';
  /** The arguments, with long values cut short. */
  arguments: string;
  startedAt: number;
  state:
    | { is: 'running'; progress?: { done: number; total?: number; message?: string } }
    | { is: 'ended'; outcome: 'done' | (string & {}); ms: number };
}

export interface Actions {
  openDialog(): void;
  /** Goes on from the `link` and `explain` steps. */
  proceed(): void;
  /** Closes the dialog and connects nothing. */
  dismiss(): void;
  /** Closes the dialog and tells that agent no. */
  deny(session: string): void;
  /** `code` is undefined for a remembered agent. */
  allow(choice: { session: string; code: string | undefined; consent: Consent; remember: boolean }): void;
  /** Stops remembering a waiting agent, or the connected one. */
  forget(session?: string): void;
  answerInvitation(connect: boolean): void;
  answerQuestion(id: number, allow: boolean): void;
  /** Must be called straight from a click, or the browser blocks the tab again. */
  answerBlockedTab(open: boolean): void;
  pause(): void;
  resume(): void;
  disconnect(): void;
}
