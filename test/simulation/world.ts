// Processes and sockets in virtual time. What runs in them is the real session, switchboard and tab endpoint.
import { createHash } from 'node:crypto';
import { nodeSuite } from '../../src/bridge/platform.ts';
import { Line } from '../../src/switchboard/line.ts';
import { plug } from '../../src/switchboard/socket.ts';
import { Switchboard } from '../../src/switchboard/switchboard.ts';
import { virtualTime } from '../support/virtual-time.ts';

export const origin = 'https://app.example';

/** The curve has tests of its own, and would take most of the time here. */
export const suite = {
  ...nodeSuite,
  pake:
    async () =>
    (_role: string, { PRS }: any) => ({
      share: new Uint8Array(32),
      finish: () => createHash('sha256').update(PRS).digest(),
    }),
};

export function createWorld(seed: number) {
  const time = virtualTime();
  let state = Math.imul(seed, 2654435761) | 1;
  /** A whole number below `limit`, by xorshift. */
  const below = (limit: number) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) % limit;
  };

  function spawn() {
    const held: (() => void)[] = [];
    const timers = new Set<() => void>();
    const process = {
      status: 'running' as 'running' | 'frozen' | 'dead',
      /** Each breaks one of this process's sockets, and loses what was on it. */
      sockets: new Set<() => void>(),
      run(action: () => void) {
        if (process.status === 'running') action();
        else if (process.status === 'frozen') held.push(action);
      },
      clock: {
        ...time,
        after(ms: number, action: () => void) {
          if (process.status === 'dead') return () => {};
          const cancelTimer = time.after(ms, () => process.run(() => timers.delete(cancel) && action()));
          const cancel = () => void (timers.delete(cancel) && cancelTimer());
          timers.add(cancel);
          return cancel;
        },
      },
      thaw() {
        process.status = 'running';
        for (const action of held.splice(0)) action();
      },
      kill() {
        process.status = 'dead';
        for (const cancel of timers) cancel();
        for (const cut of process.sockets) cut();
      },
    };
    return process;
  }
  type Process = ReturnType<typeof spawn>;

  let hub: { board: Switchboard; process: Process } | undefined;
  const liveHub = () => (hub?.process.status === 'running' ? hub : undefined);

  /** Each direction keeps its order. When the socket breaks, each end finds out in its own time. */
  function connect(
    near: Process,
    far: Process,
    makeNear: (socket: any) => Line,
    makeFar: (socket: any) => any,
  ) {
    const processes = [near, far];
    const arrivals = [0, 0];
    const receivers: any[] = [];
    let open = true;
    let broken = false;
    const deliver = (to: number, action: () => void, delay = 1 + below(4)) => {
      arrivals[to] = Math.max(arrivals[to], time.now() + delay);
      time.after(arrivals[to] - time.now(), () => processes[to].run(action));
    };
    const close = (delay?: () => number) => {
      if (!open) return;
      open = false;
      for (const end of [0, 1]) {
        processes[end].sockets.delete(cut);
        deliver(end, () => receivers[end].closed(), delay?.());
      }
    };
    const cut = () => {
      broken = true;
      close(() => (below(8) === 0 ? below(7000) : below(10)));
    };
    const socket = (to: number) => ({
      send: (frame: unknown) => open && deliver(to, () => broken || receivers[to].frame(frame)),
      close: () => close(),
      queued: () => 0,
    });
    for (const process of processes) process.sockets.add(cut);
    receivers.push(makeNear(socket(1)), makeFar(socket(0)));
    return receivers[0] as Line;
  }

  const moment = (process: Process) =>
    new Promise<void>((resolve) => process.clock.after(1 + below(5), resolve));

  return {
    time,
    below,
    spawn,
    liveHub,
    pick: <Item>(items: Item[]) => items[below(items.length || 1)],
    async dialAsBridge(process: Process, listener: any) {
      await moment(process);
      hub = liveHub() ?? { board: new Switchboard(), process };
      const { board } = hub;
      const line = (socket: any) => new Line(socket, process.clock, listener);
      const admit = (socket: any) => board.admitBridge(socket, { audiences: [origin] });
      return hub.process === process ? plug(line, admit) : connect(process, hub.process, line, admit);
    },
    async dialAsTab(process: Process, listener: any) {
      await moment(process);
      const found = liveHub();
      if (!found) throw new Error('Nothing listens.');
      const admit = (socket: any) => found.board.admitTab(socket, { audience: origin, origin });
      return connect(process, found.process, (socket) => new Line(socket, process.clock, listener), admit);
    },
  };
}

export type World = ReturnType<typeof createWorld>;
