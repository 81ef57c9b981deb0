// The peer scans loopback ports and lets any origin in, so it must not share a loopback with anything else.
import { spawnSync } from 'node:child_process';
import { readlinkSync } from 'node:fs';

const outerVariable = 'TABWIRE_BENCH_OUTER_NETWORK';
const thisNetwork = () => readlinkSync('/proc/self/ns/net');

export function isolated() {
  const outer = process.env[outerVariable];
  return process.platform === 'linux' && outer !== undefined && outer !== thisNetwork();
}

/** Runs this same command in a new network namespace, and exits with it. Returns why, if it cannot. */
export function moveIntoNamespace() {
  const inside = (command, options) =>
    spawnSync(
      'unshare',
      [process.getuid() === 0 ? '-n' : '-rn', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh', ...command],
      // Debian keeps `ip` off an ordinary user's PATH.
      {
        env: { ...process.env, PATH: `${process.env.PATH}:/usr/sbin:/sbin`, [outerVariable]: thisNetwork() },
        ...options,
      },
    );
  const trial = inside(['true']);
  if (trial.status !== 0) return trial.error?.message ?? String(trial.stderr).trim();
  process.exit(inside([process.execPath, ...process.argv.slice(1)], { stdio: 'inherit' }).status ?? 1);
}
