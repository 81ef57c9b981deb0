import { Channel } from '../../protocol/channel.ts';
import type { Clock } from '../../protocol/clock.ts';
import { type Credential, knock, type Terms } from '../../protocol/handshake.ts';
import { limits } from '../../protocol/limits.ts';
import { type Tagged, type ToBridge, type ToTab, toTab } from '../../protocol/messages.ts';
import type { Pipe } from '../../protocol/pipe.ts';
import type { Suite } from '../../protocol/suite.ts';
import type { Source } from './finder.ts';

export interface Platform {
  clock: Clock;
  suite: Suite;
}

/** A proven pipe to a bridge that has said welcome. */
export interface BridgeLink {
  readonly channel: Channel<ToBridge>;
  readonly source: Source;
  readonly welcome: Tagged<ToTab, 'welcome'>;
  open: boolean;
  listener?: { message(message: ToTab): void; closed(): void } | undefined;
}

/** Makes one attempt on a new pipe. Rejects, with `Refused` if the bridge gave a reason, and closes the pipe. */
export async function enter(
  pipe: Pipe,
  source: Source,
  credential: Credential,
  terms: Terms,
  { clock, suite }: Platform,
): Promise<BridgeLink> {
  const cancelDeadline = clock.after(limits.handshakeMs, () => pipe.close());
  try {
    const channel = new Channel<ToBridge>(pipe, await knock(pipe, suite, credential, terms), clock);
    return await new Promise((resolve, reject) => {
      let link: BridgeLink | undefined;
      channel.listen({
        message(raw) {
          // What this page does not understand comes from a newer bridge, and is passed over.
          const { data: message } = toTab.safeParse(raw);
          if (message && link) link.listener?.message(message);
          if (message?.t !== 'welcome' || link) return;
          link = { channel, source, welcome: message, open: true };
          resolve(link);
        },
        closed() {
          if (!link) return reject(new Error('The pipe closed.'));
          link.open = false;
          link.listener?.closed();
        },
      });
    });
  } catch (error) {
    pipe.close();
    throw error;
  } finally {
    cancelDeadline();
  }
}
