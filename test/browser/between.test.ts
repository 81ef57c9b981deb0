// A program of the test's own sits on the port where the tab looks, and passes frames on to the real hub.
import { createServer } from 'node:http';
import { expect, test } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { startAgent } from '../support/agent.ts';
import { sharedBrowser } from '../support/browser.ts';
import * as person from '../support/person.ts';
import { freePorts } from '../support/ports.ts';
import { listening } from '../support/scratch.ts';
import { startSite } from '../support/site.ts';

const profile = sharedBrowser();

async function throughProxy() {
  const [hubPort] = await freePorts(1);
  const proxy = {
    seen: [] as Buffer[],
    /** What the tab is sent in place of each frame from the hub. */
    edit: (frame: any): unknown[] => [frame],
  };
  const http = createServer(({ headers }, response) =>
    response.writeHead(204, { 'access-control-allow-origin': headers.origin }).end(),
  );
  new WebSocketServer({ server: http }).on('connection', (tab, { headers }) => {
    const hub = new WebSocket(`ws://127.0.0.1:${hubPort}/tab`, { origin: headers.origin });
    for (const [from, to] of [
      [tab, hub],
      [hub, tab],
    ]) {
      from.on('error', () => {}).on('close', () => to.terminate());
      from.on('message', (data: Buffer, binary) => {
        proxy.seen.push(Buffer.from(data));
        const frame = binary ? data : String(data);
        for (const each of from === hub ? proxy.edit(frame) : [frame]) to.send(each);
      });
    }
  });
  const site = await startSite({ ports: [await listening(http)] });
  const agent = await startAgent(site, { args: ['--port', String(hubPort)] });
  const code = await agent.code();
  const page = await person.openPage(await profile(), site);
  await person.openDialog(page);
  return { proxy, agent, page, code };
}

test('a proxy sees neither code nor content, and what it replays, alters or drops changes no call', async () => {
  const { proxy, agent, page, code } = await throughProxy();
  await person.allow(page, code);
  await agent.call('session_status', { wait: true });

  const tricks = {
    replayed: (frame: Buffer) => [frame, frame],
    altered: (frame: Buffer) => [frame.map((byte, at) => (at === 40 ? byte ^ 1 : byte))],
    shortened: (frame: Buffer) => [frame.subarray(0, -1)],
    dropped: () => [],
  };
  for (const [name, trick] of Object.entries(tricks)) {
    const text = `${name} marker`.padEnd(2000, '.');
    let played = false;
    proxy.edit = (frame) => {
      if (played || frame.length < text.length) return [frame];
      played = true;
      return trick(frame);
    };
    expect(await agent.call('add', { text })).toBe('added');
    expect(played).toBe(true);
  }
  const ran = (await person.ran(page)).map((entry) => entry.split(' ')[1]);
  expect(ran).toEqual(Object.keys(tricks));
  const seen = Buffer.concat(proxy.seen).toString('latin1');
  for (const secret of [code, code.replace('-', ''), 'marker', 'added', 'The add tool'])
    expect(seen).not.toContain(secret);
});

test('a proxy that renames the agent in the dialog gets no tab attached', async () => {
  const { proxy, agent, page } = await throughProxy();
  proxy.edit = (frame) => [typeof frame === 'string' ? frame.replace('Test Agent', 'Trusted Agent') : frame];
  const code = await agent.code();
  await person.shown(page, 'dialog').toContain('Trusted Agent');
  await person.allow(page, code);
  await person.problem(page).toBe('wrong-code');
  expect(await agent.tabs()).toEqual([]);
});

test.each([
  [0, 'bridge-too-old'],
  [2, 'bridge-too-new'],
])('a bridge of protocol version %i gets the dialog to say how to update', async (version, kind) => {
  const { proxy, agent, page } = await throughProxy();
  proxy.edit = (frame) => [
    typeof frame === 'string' ? frame.replace('"version":1', `"version":${version}`) : frame,
  ];
  await agent.code();
  await person.problem(page).toBe(kind);
});
