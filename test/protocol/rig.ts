// A real session behind a real switchboard, in memory, with the tab's side left to the test.
import { nodeSuite } from '../../src/bridge/platform.ts';
import { Session } from '../../src/bridge/session/session.ts';
import { randomId } from '../../src/protocol/bytes.ts';
import { Line } from '../../src/switchboard/line.ts';
import { plug } from '../../src/switchboard/socket.ts';
import { Switchboard } from '../../src/switchboard/switchboard.ts';
import { browserPlatform } from '../../src/tab/browser/platform.ts';
import { enter } from '../../src/tab/link/enter.ts';
import { virtualTime } from '../support/virtual-time.ts';

const origin = 'https://app.example';

export async function rig(pass?: string) {
  const clock = virtualTime();
  const board = new Switchboard();
  const terms = { origin, session: randomId(), agent: 'Agent', pass };
  const session = new Session({
    id: terms.session,
    agent: terms.agent,
    pass,
    origins: [origin],
    clock,
    suite: nodeSuite,
    folders: {} as any,
    memory: { keep: async () => {}, forget: async () => {} },
    changed() {},
    dialFailed() {},
  });
  await session.offerOn('direct', async (listener) =>
    plug(
      (socket) => new Line(socket, clock, listener),
      (socket) => board.admitBridge(socket, { audiences: [origin] }),
    ),
  );
  const pipe = () =>
    plug(
      (socket) => new Line(socket, clock, { ended() {} }),
      (socket) => board.admitTab(socket, { audience: origin, origin }),
    ).open(terms.session);
  const knock = (credential: any, altered = {}, through = pipe()) =>
    enter(through, 1, credential, { ...terms, ...altered }, { clock, suite: browserPlatform.suite });

  /** Enters and attaches. `heard` collects what the bridge sends. */
  async function attach(credential: any, { load = randomId(), url = '/', tools = [] as unknown[] } = {}) {
    const link = await knock(credential);
    const heard: any[] = [];
    link.listener = { message: (message) => heard.push(message), closed() {} };
    link.channel.send({ t: 'tools', set: tools, remove: [] });
    link.channel.send({ t: 'attach', load, page: { url, title: '', visible: true, paused: false } });
    await until(() => session.roster.listed.some((tab) => tab.load === load && tab.link));
    return Object.assign(link, { heard, load });
  }
  return { clock, board, session, terms, pipe, knock, attach };
}

/** WebCrypto answers from another thread, so virtual time alone does not bring its results. */
export async function until(holds: () => unknown): Promise<void> {
  while (!holds()) await new Promise((resolve) => setTimeout(resolve));
}

export const outcome = (attempt: Promise<unknown>) =>
  attempt.then(
    () => 'in',
    (error) => error.reason ?? error.code ?? 'cut',
  );
