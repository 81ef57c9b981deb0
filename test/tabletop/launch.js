// Builds the real Tabletop and runs it in its own process, for the tests and the benchmark.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildTabletop } from '../../examples/tabletop/build.js';

// Inside the package, where the built server finds `tabwire/server` and its libraries.
const cache = fileURLToPath(new URL('../../.cache', import.meta.url));

/** Its tabs look for a bridge on `bridgePort` alone, so they never meet one in real use. */
export async function launchTabletop({ port, bridgePort }) {
  mkdirSync(cache, { recursive: true });
  const folder = mkdtempSync(join(cache, 'tabletop-'));
  const file = await buildTabletop(folder);
  const env = { PORT: port, TABLETOP_BRIDGE_PORTS: bridgePort, TABLETOP_DATA: join(folder, 'data') };

  async function run() {
    const child = spawn(process.execPath, [file], { env, stdio: ['ignore', 'pipe', 'inherit'] });
    const exited = once(child, 'exit');
    const printed = String((await Promise.race([once(child.stdout, 'data'), exited]))[0]);
    const site = /http:\S+/.exec(printed)?.[0];
    if (!site) throw new Error(`Tabletop did not start: ${printed}`);
    return { site, printed, kill: () => child.kill('SIGKILL') && exited };
  }

  let server = await run();
  return {
    site: server.site,
    printed: server.printed,
    async killAndRestart() {
      await server.kill();
      server = await run();
    },
    async stop() {
      await server.kill();
      rmSync(folder, { recursive: true });
    },
  };
}
