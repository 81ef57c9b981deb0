// The bridge process: an MCP server on stdio that does nothing else until it is asked to connect.
import { setImmediate, setTimeout } from 'node:timers/promises';
import { Catalog } from './catalog.ts';
import type { Desk } from './desk.ts';
import { dismissal } from './lifetime.ts';
import { cachedManifest, fetchManifest, manifestAsked } from './manifest.ts';
import { serveMcp } from './mcp/server.ts';
import { Stdio } from './mcp/stdio.ts';

export interface BridgeOptions {
  site: URL;
  /** Besides the site's own. */
  origins: string[];
  folders: string[];
  port: number | undefined;
  paths: 'both' | 'direct' | 'relay';
  maxResult: number;
  version: string;
}

/** The longest that a tool list or a pairing code waits for a manifest that it can do without. */
const manifestMs = 2000;
/** A client's first requests are answered before a cached manifest is checked. */
const refreshDelayMs = 250;
const goodbyeMs = 1000;

export async function runBridge(options: BridgeOptions): Promise<void> {
  const { site } = options;
  let manifest = cachedManifest(site);
  const refetch = async (timeoutMs?: number) => {
    manifest = await fetchManifest(site, timeoutMs);
    catalog.setManifest(manifest?.tools ?? []);
    return manifest;
  };
  // During an outage the last manifest stands.
  const freshManifest = () => refetch(manifestMs).catch(() => manifest);
  // A key shows that the site has accounts, and there a code is of no use until its server is known.
  const sessionManifest = async () =>
    !manifest?.server && (await (await import('./key.ts')).hasKey(site)) ? refetch() : freshManifest();
  // Not before a client lists tools: some start a server only to ask for its protocol version.
  const catalog = new Catalog(async () => {
    if (manifestAsked(site)) void setTimeout(refreshDelayMs).then(freshManifest);
    else await freshManifest();
  });
  catalog.setManifest(manifest?.tools ?? []);

  let desk: Promise<Desk> | undefined;
  const stdio = new Stdio(process.stdin, process.stdout);
  serveMcp({
    ...options,
    stdio,
    catalog,
    desk: () =>
      (desk ??= import('./desk.ts').then(({ Desk }) => new Desk(options, catalog, sessionManifest))),
  });

  await dismissal();
  const goodbye = async () => {
    await (await desk)?.close();
    // The calls that have just failed still get their answers out.
    await setImmediate();
    await stdio.close();
  };
  await Promise.race([goodbye(), setTimeout(goodbyeMs)]);
  process.exit(0);
}
