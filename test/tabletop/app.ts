// The real Tabletop server in its own process, and accounts that talk to it as its pages do.
import { once } from 'node:events';
import { afterAll, beforeAll } from 'vitest';
import { WebSocket } from 'ws';
import { applyPatch } from '../../examples/tabletop/shared/merge-patch.ts';
import { freePorts } from '../support/site.ts';
import { launchTabletop } from './launch.js';

export const password = 'correct horse battery';

/** One server for a test file. */
export function sharedApp() {
  const app = {} as App;
  beforeAll(async () => void Object.assign(app, await startApp()));
  afterAll(() => app.stop?.());
  return app;
}

async function startApp() {
  const [port, bridgePort] = await freePorts(2);
  const app = await launchTabletop({ port, bridgePort });
  return { ...app, signUp: (name: string) => signUp(app.site, name) };
}

export type App = Awaited<ReturnType<typeof startApp>>;
export type Account = Awaited<ReturnType<typeof signUp>>;

async function signUp(site: string, name: string) {
  const post = (path: string, body: object, cookie = '') =>
    fetch(`${site}/api/auth/${path}`, {
      method: 'POST',
      headers: { origin: site, 'content-type': 'application/json', cookie },
      body: JSON.stringify(body),
    });
  const email = `${crypto.randomUUID()}@example.com`;
  const response = await post('sign-up/email', { name, email, password });
  if (!response.ok) throw new Error(await response.text());
  const cookie = response.headers.getSetCookie()[0].split(';')[0];
  const enter = (address: string) => joinRoom(site, address, { cookie, origin: site });
  return {
    email,
    cookie,
    enter,
    signOut: () => post('sign-out', {}, cookie),
    async newProject(input: object = {}) {
      const lobby = await enter('lobby');
      const { project } = await lobby.call('project_create', { name: 'Test game', ...input });
      await lobby.leave();
      return enter(`editor/${project}`);
    },
  };
}

/** Resolves with the first view, or rejects with the reason for being turned away. */
export async function joinRoom(site: string, address: string, headers: Record<string, string>) {
  const socket = new WebSocket(`${site.replace('http', 'ws')}/live/${address}`, { headers });
  const pending = new Map<number, (answer: any) => void>();
  let lastId = 0;
  const room = {
    view: undefined as any,
    /** Every byte that the server has sent. */
    received: '',
    closed: new Promise<string>((resolve) => {
      socket
        .on('close', (_, reason) => resolve(String(reason)))
        .on('error', (error) => resolve(error.message));
    }),
    async call(command: string, input: unknown = {}) {
      socket.send(JSON.stringify({ id: ++lastId, command, input }));
      const answer = await unlessClosed(new Promise((resolve) => pending.set(lastId, resolve)));
      if (answer.type === 'failure') throw new Error(`${answer.code}: ${answer.message}`);
      return answer.result;
    },
    async leave() {
      socket.close();
      await room.closed;
    },
  };
  const unlessClosed = (promise: Promise<any>) =>
    Promise.race([promise, room.closed.then((reason) => Promise.reject(new Error(`closed: ${reason}`)))]);

  socket.on('message', (data) => {
    room.received += data;
    const message = JSON.parse(String(data));
    if (message.type === 'patch') room.view = applyPatch(room.view, message.patch);
    else pending.get(message.id)?.(message);
  });
  await unlessClosed(once(socket, 'message'));
  return room;
}
