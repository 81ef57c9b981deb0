// One seeded story of three bridges and ten tabs on a bad day. Returns each promise that was broken.
import { Session } from '../../src/bridge/session/session.ts';
import { encode, randomId } from '../../src/protocol/bytes.ts';
import { Endpoint } from '../../src/tab/link/endpoint.ts';
import { Finder } from '../../src/tab/link/finder.ts';
import { createWorld, origin, suite, type World } from './world.ts';

const neverRan = ['not-attached', 'ambiguous-tab', 'unknown-tool'];

function startBridge(world: World) {
  const process = world.spawn();
  const id = randomId();
  const session = new Session({
    id,
    agent: 'Agent',
    pass: undefined,
    origins: [origin],
    clock: process.clock,
    suite: suite as any,
    folders: {} as any,
    memory: {} as any,
    changed() {},
    dialFailed() {},
  });
  void session.offerOn('direct', (listener) => world.dialAsBridge(process, listener));
  return { id, process, session };
}

/** Loads a page in `tab`, which keeps its address and its grant from one page to the next. */
function loadPage(world: World, tab: any, calls: any[]) {
  tab.page?.process.kill();
  const process = world.spawn();
  const { clock } = process;
  const tools = new Map();
  const { url, bridge } = tab;
  const network = {
    dial: (_: unknown, listener: any) => world.dialAsTab(process, listener),
    throttled: () => tab.number % 2 === 0,
  };
  const endpoint: Endpoint = new Endpoint(
    new Finder(network, clock),
    { clock, suite: suite as any },
    {
      load: randomId(),
      session: bridge.id,
      tools,
      grant: () => tab.grant,
      terms: async () => ({ origin, session: bridge.id, agent: 'Agent', pass: undefined }),
      sources: () => ({ first: [1], later: [] }),
      page: () => ({ url, title: String(tab.number), visible: true, paused: false }),
      owner: () => undefined,
      attached: ({ welcome }) => process.run(() => Object.assign(tab, { grant: welcome.resume })),
      ended: () => void endpoint.close(),
      execute({ args }) {
        const token = args.token as number;
        calls[token].runs.push({ tab: tab.number, bridge, url });
        const bytes = encode(`answer ${token}`);
        const answer =
          token % 4 === 0
            ? {
                content: [null],
                attachments: [{ at: 0, as: 'text', type: '', size: bytes.length, read: () => [bytes] }],
              }
            : { content: [{ type: 'text', text: `answer ${token}` }] };
        const takes = world.pick([0, 3, 40, 900, 7000]);
        return {
          answer: new Promise<any>((resolve) => clock.after(takes, () => resolve(answer))),
          abort() {},
        };
      },
      lost() {},
      refused() {},
      offersChanged() {},
      pinged() {},
    },
  );
  clock.after(world.pick([0, 0, 30, 400]), () => {
    for (const [name, effect] of [
      ['read', 'read'],
      ['write', 'write'],
      [`only_${tab.number}`, 'write'],
    ]) {
      tools.set(name, { descriptor: { name, effect, description: name, input: {} } });
      endpoint.toolChanged(name);
    }
  });
  endpoint.connection.seek();
  tab.page = { process, endpoint };
}

export async function runSchedule(seed: number) {
  const world = createWorld(seed);
  const { time, below, pick } = world;
  const calls: any[] = [];
  const broken: string[] = [];
  const bridges = [0, 1, 2].map(() => startBridge(world));
  const tabs = Array.from({ length: 10 }, (_, number): any => ({ number, url: '/0' }));
  const join = (tab: any, bridge: any) =>
    loadPage(world, Object.assign(tab, { bridge, grant: bridge.session.door.join }), calls);
  const known = (tab: any) =>
    tab.bridge.session.roster.listed.findLast(({ page }: any) => page.title === String(tab.number));

  function call(tab: any, tool = pick(['read', 'write', 'write', `only_${tab.number}`])) {
    const { bridge } = tab;
    const target = tool.startsWith('only') ? undefined : known(tab);
    if (!target && !tool.startsWith('only')) return;
    const made: any = { token: calls.length, tool, bridge, tab: tab.number, url: target?.page.url, runs: [] };
    calls.push(made);
    made.job = bridge.session.calls.start({
      tool,
      args: { token: made.token },
      tab: target?.id,
      confirm: false,
      budget: 1000,
    });
    made.job.result.then(
      (reply: any) => Object.assign(made, { outcome: 'done', text: reply.content[0].text }),
      (failure: any) => Object.assign(made, { outcome: failure.code }),
    );
    return made;
  }

  const mishaps: ((tab: any) => unknown)[] = [
    (tab) => loadPage(world, tab, calls),
    (tab) => loadPage(world, Object.assign(tab, { url: `/${below(2)}` }), calls),
    (tab) => pick([...tab.page.process.sockets])?.(),
    (tab) => pick([...tab.bridge.process.sockets])?.(),
    () => pick(calls.slice(-5))?.job.cancel(),
    ({ page: { process, endpoint } }) => {
      if (process.status !== 'running') return;
      // A debugger or a sleeping laptop gives the page no warning.
      if (below(2) === 0) endpoint.connection.rest();
      process.status = 'frozen';
      time.after(pick([200, 3000, 9000, 20_000]), () => {
        if (process.status !== 'frozen') return;
        process.thaw();
        endpoint.connection.seek();
      });
    },
    () => {
      if (below(2) === 0) return;
      const index = below(3);
      const dead = bridges[index];
      dead.process.kill();
      bridges[index] = startBridge(world);
      for (const tab of tabs) if (tab.bridge === dead) join(tab, bridges[index]);
    },
  ];

  for (const tab of tabs) join(tab, bridges[tab.number % 3]);
  await time.advance(500);
  let focus = pick(tabs);
  for (let step = 0; step < 60; step++) {
    // Trouble matters most in a tab that has calls in flight.
    if (below(3) === 0) focus = pick(tabs);
    if (below(3) === 0) pick(mishaps)(focus);
    else call(focus);
    await time.advance(pick([0, 1, 2, 5, 20, 300, 1500]));
  }

  await time.advance(45_000);
  const last = tabs.map((tab) => call(tab, 'write'));
  await time.advance(7500);
  for (const [number, made] of last.entries())
    if (made?.outcome !== 'done') broken.push(`tab ${number} never came back`);

  for (const { token, tool, bridge, tab, url, runs, outcome, text } of calls) {
    const fail = (what: string) => broken.push(`call ${token} (${tool}, ${outcome}) ${what}`);
    if (runs.length > (tool === 'read' ? 2 : 1)) fail('ran twice');
    if (!outcome && bridge.process.status !== 'dead') fail('never settled');
    if (neverRan.includes(outcome) && runs.length > 0) fail('ran, though the agent was told that it had not');
    if (outcome === 'done' && (runs.length === 0 || text !== `answer ${token}`)) fail('has a false result');
    if (runs.some((run: any) => run.tab !== tab || run.bridge !== bridge))
      fail('reached the wrong tab or agent');
    if (url && runs.some((run: any) => run.url !== url)) fail('reached the wrong page');
  }

  if (bridges.some(({ session }) => session.calls.inFlight > 0)) broken.push('a bridge retains calls');
  if (tabs.some(({ page }) => page.endpoint.runs.size > 0)) broken.push('a tab retains results');
  for (const { session } of bridges) session.end({ detail: '' } as any);
  await time.advance(100);
  const parties = world.liveHub()?.board.size.parties;
  if (parties !== 0 || time.pending() > 0)
    broken.push(`${parties} parties and ${time.pending()} timers are left`);
  return { broken, outcomes: calls.map(({ outcome }) => outcome) };
}
