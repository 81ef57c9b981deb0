// Builds the real Tabletop and runs it in its own process, for the tests and the benchmark.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const builder = new URL('../../examples/tabletop/build.js', import.meta.url);
// Inside the package, where the built server finds `tabwire/server` and its libraries.
const cache = fileURLToPath(new URL('../../.cache', import.meta.url));

/** Its tabs look for a bridge on `bridgePort` alone, so they never meet one in real use. */
export async function launchTabletop({ port, bridgePort }) {
  mkdirSync(cache, { recursive: true });
  const folder = mkdtempSync(join(cache, 'tabletop-'));
  // In a process of its own, because under the test runner's NODE_ENV Vite would not build what ships.
  const build = `(await import(${JSON.stringify(builder)})).buildTabletop(process.argv[1])`;
  await promisify(execFile)(process.execPath, ['--input-type=module', '-e', build, folder], { env: {} });
  const file = join(folder, 'server.js');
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
