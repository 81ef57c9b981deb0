// Server processes, and bare sockets that stand for many bridges and tabs.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import { WebSocket } from 'ws';

export const site = 'https://bench.example';

/** A browser's upgrade carries about this much, and the relay keeps it to check the sign-in again. */
const browserHeaders = { 'user-agent': 'a'.repeat(110), 'accept-language': 'en-US,en;q=0.9', origin: site };
const otherCookies = `other=${'c'.repeat(300)}`;

export async function startNode(options) {
  const child = fork(new URL('relay-node.js', import.meta.url), [JSON.stringify({ site, ...options })]);
  const ended = once(child, 'exit');
  async function heard() {
    const [message] = await Promise.race([once(child, 'message'), ended]);
    if (!child.connected) throw new Error("The benchmark's server has stopped.");
    return message;
  }
  const ports = await heard();
  let turn = 0;
  const url = (path) => `http://127.0.0.1:${ports[turn++ % ports.length]}/tabwire/${path}`;
  return {
    url,
    usage() {
      child.send('usage');
      return heard();
    },
    stop() {
      child.kill('SIGKILL');
      return ended;
    },
    async ask(method, path, key, body) {
      const asked = request(url(path), { method, headers: { authorization: `Bearer ${key}` } });
      const [reply] = await once(asked.end(JSON.stringify(body)), 'response');
      const text = (await reply.toArray()).join('');
      if (reply.statusCode >= 300) throw new Error(`${method} ${path} was refused: ${text}`);
      return text && JSON.parse(text);
    },
  };
}

/** Does the work for each item, so many at a time. */
export async function pooled(items, width, work) {
  const queue = items.values();
  const lane = async () => {
    for (const item of queue) await work(item);
  };
  await Promise.all(Array.from({ length: width }, lane));
}

/** Starts a session, and opens a pipe to it from a tab. Its bridge sends back whatever comes. */
export async function connect({ account, key }, bridgeNode, tabNode) {
  const { id: session } = await bridgeNode.ask('POST', 'sessions', key, { agent: 'Bench', relay: true });
  const bridge = new WebSocket(bridgeNode.url(`relay?session=${session}`), {
    headers: { authorization: `Bearer ${key}` },
  });
  const tab = new WebSocket(tabNode.url('relay'), {
    headers: { ...browserHeaders, cookie: `user=${account}; ${otherCookies}` },
  });
  const offer = { version: 1, session, agent: 'Bench', keyed: true, remembers: [] };
  await new Promise((resolve, reject) => {
    bridge.on('error', reject).on('open', () => bridge.send(JSON.stringify({ t: 'offer', offer })));
    bridge.on('message', (data, binary) =>
      binary ? bridge.send(data) : data.includes('"opened"') && resolve(),
    );
    tab.on('error', reject).on('message', function offered(data) {
      if (!data.includes(session)) return;
      tab.off('message', offered).send(JSON.stringify({ t: 'open', pipe: 1, session }));
    });
  });
  return { tab, beat: () => bridgeNode.ask('PUT', `sessions/${session}`, key, { tabs: 1, calls: 0 }) };
}

/** Each tab keeps one frame of 128 bytes under way, so that no two share a write. Gives the frames forwarded. */
export async function bounce(pairs, ms) {
  const frame = Buffer.alloc(128);
  frame.writeUInt32BE(1);
  const until = performance.now() + ms;
  let forwarded = 0;
  const play = ({ tab }) =>
    new Promise((resolve, reject) => {
      tab.once('close', () => reject(new Error('The relay dropped a tab.')));
      tab.on('message', function echoed(data, binary) {
        if (!binary) return;
        if (!frame.equals(data)) reject(new Error('A frame came back changed.'));
        forwarded += 2;
        if (performance.now() < until) tab.send(frame);
        else resolve(tab.off('message', echoed));
      });
      tab.send(frame);
    });
  await Promise.all(pairs.map(play));
  return forwarded;
}
