// What a session needs from the outside: a way to a switchboard, and with accounts the app's server.
import type { Failure } from '../protocol/failure.ts';
import type { Line, LineListener } from '../switchboard/line.ts';

/** Reaches one switchboard. Rejects with a `Failure` that says why not. */
export type Dial = (listener: LineListener) => Promise<Line>;

/** A session as the app's server knows it. */
export interface ServerSession {
  id: string;
  pass: string;
  /** Undefined when the site has no relay, or the bridge keeps off it. */
  dialRelay: Dial | undefined;
  /** Resolves with the reason if the server has ended the session, and rejects if it cannot be asked. */
  heartbeat(counts: { tabs: number; calls: number }): Promise<Failure | undefined>;
  /** Whether the person has logged in with another key since. */
  keyChanged(): Promise<boolean>;
  /** Tells the server, if it can be reached. Never rejects. */
  end(): Promise<void>;
}
