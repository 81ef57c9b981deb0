// Finds this bridge a place on 127.0.0.1: as the hub of a free port, or behind another bridge's hub.
import { randomSecret } from '../../protocol/bytes.ts';
import type { Clock } from '../../protocol/clock.ts';
import { Failure, messageOf } from '../../protocol/failure.ts';
import { Line, type LineListener } from '../../switchboard/line.ts';
import { plug } from '../../switchboard/socket.ts';
import { hubSecret } from '../home.ts';
import { log } from '../log.ts';
import { follow } from './follower.ts';
import { Hub } from './hub.ts';

/** A killed hub's sockets close one by one, so its port can look taken for an instant longer. */
const vanishedRetries = 10;
const vanishedPauseMs = 3;

async function sharedSecret(): Promise<string> {
  try {
    return await hubSecret();
  } catch (error) {
    log(`This bridge will take a port of its own, as it cannot verify other bridges. ${messageOf(error)}`);
    return randomSecret();
  }
}

export class Loopback {
  readonly #origins: string[];
  readonly #clock: Clock;
  /** It outlives this bridge's sessions, because other bridges may be using it. */
  #hub: Hub | undefined;
  #secret: Promise<string> | undefined;
  /** The port of the last hub followed, and whether that hub went silent. */
  #last: { port: number; silent: boolean } | undefined;

  constructor(origins: string[], clock: Clock) {
    this.#origins = origins;
    this.#clock = clock;
  }

  async dial(ports: number[], listener: LineListener): Promise<Line> {
    if (this.#hub) return this.#plugInto(this.#hub, listener);
    // Tabs look first where they were, so stay there, unless a suspended hub still holds that port.
    const rank = (port: number) => (port !== this.#last?.port ? 0 : this.#last.silent ? 1 : -1);
    const reasons: string[] = [];
    for (const port of ports.toSorted((a, b) => rank(a) - rank(b))) {
      const outcome = await this.#tryPort(port, listener);
      if (outcome instanceof Line) return outcome;
      reasons.push(`${port} ${outcome}`);
    }
    throw new Failure('no-port', `Port ${reasons.join('; ')}.`);
  }

  async #tryPort(port: number, listener: LineListener): Promise<Line | string> {
    this.#secret ??= sharedSecret();
    const credentials = { secret: await this.#secret, port };
    for (let retries = vanishedRetries; retries > 0; retries--) {
      try {
        this.#hub = await Hub.listen(credentials, this.#clock);
        return this.#plugInto(this.#hub, listener);
      } catch (error) {
        // Windows gives EACCES for the ranges that Hyper-V reserves.
        const { code } = error as NodeJS.ErrnoException;
        if (code !== 'EADDRINUSE') return `is reserved or unusable (${code})`;
      }
      const outcome = await follow(credentials, this.#origins, this.#clock, {
        ...listener,
        ended: (how) => {
          this.#last = { port, silent: how === 'silent' };
          listener.ended(how);
        },
      });
      if (outcome instanceof Line) return outcome;
      if (outcome === 'stranger') break;
      await new Promise<void>((resolve) => this.#clock.after(vanishedPauseMs, resolve));
    }
    return "is held by a program that is not one of this user's bridges, or does not answer";
  }

  #plugInto(hub: Hub, listener: LineListener): Line {
    return plug(
      (socket) => new Line(socket, this.#clock, listener),
      (socket) => hub.admitBridge(socket, this.#origins),
    );
  }
}
