// The fixture as it would be deployed: server processes behind a balancer, which sees all that they do.
import { createServer, request } from 'node:http';
import { onTestFinished } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { startSidecar } from '../server/sidecar.ts';
import { listening } from '../support/scratch.ts';
import { startRedis } from '../support/services.ts';
import { authenticate, type SiteOptions, startSite } from '../support/site.ts';

type Party = 'bridge' | 'tab';

/** With two nodes, bridges reach the first and tabs the second, unless only one is alive. */
export async function deploy(count: 1 | 2, options: SiteOptions = {}) {
  const site = await startSite({ setup: 'relay', ...options });
  const redis = count > 1 ? await startRedis() : undefined;
  if (redis) onTestFinished(redis.stop);
  const whoami = createServer(({ headers }, response) => {
    response.end(
      JSON.stringify(authenticate(new Request(site.url, { headers: { cookie: headers.cookie } }))),
    );
  });
  const flags = [
    ...['--auth-url', `http://127.0.0.1:${await listening(whoami)}/`],
    ...['--database', site.serverOptions.database],
    ...(redis ? ['--redis', redis.url] : []),
  ];
  const nodes = await Promise.all(Array.from({ length: count }, () => startSidecar(site.url, flags)));

  const deployment = {
    site,
    redis,
    nodes,
    /** Every header, body and frame, in both directions. */
    traffic: [] as Buffer[],
    /** Stands for the network: it may hold a frame back, change it, or never deliver it. */
    carry: (
      frame: Buffer,
      deliver: (frame: Buffer) => void,
      _about: { from: Party | 'relay'; binary: boolean },
    ) => deliver(frame),
    async kill(index: number) {
      nodes[index].child.kill('SIGKILL');
      await nodes[index].status;
    },
    async restart(index: number) {
      nodes[index] = await startSidecar(site.url, flags);
    },
  };
  const record = (data: Buffer | string) => deployment.traffic.push(Buffer.from(data));
  const partyOf = ({ headers }): Party => (headers.authorization ? 'bridge' : 'tab');
  function addressFor(asked) {
    record(`${asked.url} ${asked.rawHeaders}`);
    const alive = nodes.filter(({ child }) => !child.killed);
    return (alive.at(partyOf(asked) === 'bridge' ? 0 : -1) ?? nodes[0]).url + asked.url;
  }

  site.intercept = (asked, response) => {
    const onward = request(addressFor(asked), { method: asked.method, headers: asked.headers }, (reply) => {
      reply.on('data', record).pipe(response.writeHead(reply.statusCode, reply.headers));
    });
    onward.on('error', () => response.headersSent || response.writeHead(502).end('<h1>Bad gateway</h1>'));
    asked.on('data', record).pipe(onward);
  };

  const webSockets = new WebSocketServer({ noServer: true });
  function forward(source: WebSocket, target: WebSocket, from: Party | 'relay') {
    source.on('message', (data: Buffer, binary) => {
      record(data);
      deployment.carry(data, (frame) => target.send(frame, { binary }), { from, binary });
    });
    source.on('error', () => {}).on('close', () => target.terminate());
  }
  site.http.removeAllListeners('upgrade').on('upgrade', (asked, socket, head) => {
    const { cookie = '', origin = '', authorization = '' } = asked.headers;
    const far = new WebSocket(addressFor(asked), { headers: { cookie, origin, authorization } });
    far.on('error', () => socket.destroy());
    far.on('open', () =>
      webSockets.handleUpgrade(asked, socket, head, (near) => {
        forward(near, far, partyOf(asked));
        forward(far, near, 'relay');
      }),
    );
  });
  return deployment;
}
