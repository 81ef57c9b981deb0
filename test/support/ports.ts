import { randomInt } from 'node:crypto';
import { connect, createServer } from 'node:net';

/** Outside the range from which the system hands out ports, so that none is taken before its bridge binds it. */
export async function freePorts(count: number): Promise<number[]> {
  const ports = new Set<number>();
  while (ports.size < count) {
    const port = randomInt(11_000, 32_000);
    const probe = createServer();
    await new Promise((resolve) => {
      probe.on('error', resolve).listen(port, '127.0.0.1', () => probe.close(() => resolve(ports.add(port))));
    });
  }
  return [...ports];
}

export const listens = (port: number, host = '127.0.0.1') =>
  new Promise<boolean>((resolve) => {
    const socket = connect(port, host, () => resolve(Boolean(socket.destroy())));
    socket.on('error', () => resolve(false));
  });
