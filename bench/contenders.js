// How each bridge is started and given a tab. Above this, measurements treat them all alike.
import { pair } from './person.js';
import { firstSuccess, freePort, here } from './stage.js';

export const cli = here('../dist/node/cli.js');
export const peerFolder = here('node_modules/@mcp-b/webmcp-local-relay');

/** `start` returns a client that is not yet opened. `attach` gives an opened one a new tab, and returns that. */
export const tabwire = (stage, site) => ({
  start: (flags = [], options = {}) =>
    stage.client([cli, site.url, ...flags], {
      env: { TABWIRE_HOME: site.home, ...(site.key && { TABWIRE_KEY: site.key }) },
      ...options,
    }),
  async attach(client, query = '') {
    const page = await stage.page(`${site.url}/ours${query}`);
    await pair(page, client);
    return page;
  },
  // A hub outlives its session, whose code would make the dialog ask which agent is meant.
  async becomeHub(client) {
    await client.text('session_connect');
    await client.text('session_disconnect');
  },
});

const peer = (stage, site) => ({
  start: () =>
    stage.client([`${peerFolder}/dist/cli.js`], { env: { HOME: site.home, USERPROFILE: site.home } }),
  async attach(client) {
    const page = await stage.page(`${site.url}/peer`);
    await firstSuccess(() => client.text('load'));
    return page;
  },
  // It takes the port as it starts.
  async becomeHub() {},
});

function floor(stage, site, port) {
  return {
    start: () => stage.client([here('floor.js'), String(port), site.url]),
    async attach(client) {
      await client.request('listen');
      const page = await stage.page(`${site.url}/floor?port=${port}`);
      await page.waitForFunction(() => window.connected);
      return page;
    },
  };
}

/** Those that may run. The floor has no hub, and cannot survive a reload. */
export async function contenders(stage, { withFloor }) {
  const site = await stage.site();
  return {
    tabwire: tabwire(stage, site),
    ...(stage.withPeer && { peer: peer(stage, site) }),
    ...(withFloor && { floor: floor(stage, site, await freePort()) }),
  };
}

export async function opened(contender, ...options) {
  const client = contender.start(...options);
  await client.open();
  return client;
}

/** Another bridge, which holds the port, so that the next one must go through it. */
export async function startHub(contender) {
  const hub = await opened(contender);
  await contender.becomeHub(hub);
  return hub;
}

/** A bridge with a tab. */
export async function connected(contender, ...options) {
  const client = await opened(contender, ...options);
  return { client, page: await contender.attach(client) };
}

/** `make` for each side, one after the other. */
export async function forEach(sides, make) {
  const made = {};
  for (const [name, side] of Object.entries(sides)) made[name] = await make(side, name);
  return made;
}
