// Real sockets to hubs and the relay, and what the browser lets a page know about its access to loopback.
import { systemClock } from '../../protocol/clock.ts';
import { isLoopback } from '../../protocol/loopback.ts';
import { Line, type LineListener } from '../../switchboard/line.ts';
import type { Network } from '../link/finder.ts';
import type { Account } from './account.ts';

/** `free` means that no permission is involved, as far as can be told. */
export type LoopbackAccess = 'free' | 'granted' | 'prompt' | 'denied';

export async function loopbackAccess(): Promise<LoopbackAccess> {
  const status = await navigator.permissions
    .query({ name: 'loopback-network' as PermissionName })
    .catch(() => undefined);
  return !status || (status.state === 'prompt' && isLoopback(new URL(location.href))) ? 'free' : status.state;
}

/** Safari treats loopback as mixed content, and a page cannot tell that from a port where nothing listens. */
export const loopbackLikelyBlocked = (): boolean =>
  location.protocol === 'https:' && navigator.vendor.startsWith('Apple');

export const connectSrc = (ports: number[]): string =>
  ports.flatMap((port) => [`http://127.0.0.1:${port}`, `ws://127.0.0.1:${port}`]).join(' ');

function openLine(url: string, listener: LineListener): Promise<Line> {
  return new Promise((resolve, reject) => {
    const socket = new WebSocket(url);
    socket.binaryType = 'arraybuffer';
    socket.onclose = () => reject(new Error('The socket did not open.'));
    socket.onopen = () => {
      const line = new Line(
        {
          send: (frame) => socket.send(frame),
          close: () => socket.close(),
          queued: () => socket.bufferedAmount,
        },
        systemClock,
        listener,
      );
      socket.onmessage = ({ data }) => line.frame(typeof data === 'string' ? data : new Uint8Array(data));
      socket.onclose = () => line.closed();
      resolve(line);
    };
  });
}

/** Each socket waits for a fetch to succeed first, because Chromium answers failed connects with seconds of delay. */
export const browserNetwork = (account: Account | undefined): Network => ({
  throttled: () => document.hidden,
  async dial(source, listener) {
    if (source === 'relay') {
      const relay = (await account?.refresh())?.relay;
      if (!relay) throw new Error('There is no relay.');
      return openLine(relay, listener);
    }
    const probe = await fetch(`http://127.0.0.1:${source}/`, { redirect: 'error', referrerPolicy: 'origin' });
    if (probe.status !== 204) throw new Error('That is not a hub.');
    return openLine(`ws://127.0.0.1:${source}/tab`, listener);
  },
});
