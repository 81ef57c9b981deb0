// One server process for relay.js, mounted as an app would mount it.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createTabwireServer } from '../dist/node/server.js';

const server = await createTabwireServer({
  ...JSON.parse(process.argv[2]),
  authenticate: ({ headers }) => ({ id: /user=(\w+)/.exec(headers.get('cookie'))[1], name: 'Someone' }),
});

// The system grows slow at finding a source port once half of them lead to one address.
const ports = [];
for (let count = 0; count < 3; count++) {
  const http = createServer(server.handle).on('upgrade', server.upgrade);
  await once(http.listen(0, '127.0.0.1'), 'listening');
  ports.push(http.address().port);
}

process.on('message', () => {
  const { user, system } = process.cpuUsage();
  process.send({
    ...server.metrics(),
    cpuSeconds: (user + system) / 1e6,
    megabytes: process.memoryUsage.rss() / 1e6,
  });
});
process.on('disconnect', () => process.exit());
process.send(ports);
