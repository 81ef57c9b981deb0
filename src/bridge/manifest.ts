// A site's manifest: fetched, checked, and cached so that only the first start waits for it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readText } from '../protocol/body.ts';
import { tooDeep } from '../protocol/depth.ts';
import { asFailure, Failure, messageOf } from '../protocol/failure.ts';
import { limits } from '../protocol/limits.ts';
import { manifestPath, manifestSchema } from '../protocol/manifest.ts';
import type { ToolDescriptor } from '../protocol/messages.ts';
import { checkedInput } from '../protocol/tools.ts';
import { homeFolders, siteFileName, writeOwnerOnly } from './home.ts';

export interface SiteManifest {
  name: string;
  tools: ToolDescriptor[];
  ports: number[] | undefined;
  /** Its path ends in `/`, so that routes resolve against it. */
  server: URL | undefined;
  connect: URL | undefined;
}

/** A site's own answer. An outage is no answer. */
type Answer = { manifest: SiteManifest; json: unknown } | { manifest?: undefined; problem: string };

const cachePath = (site: URL) => join(homeFolders().cache, siteFileName('manifest', site));

/** Throws, saying why, when the JSON is not a manifest that this site may publish. */
export function checkManifest(site: URL, json: unknown): SiteManifest {
  if (tooDeep(json)) throw new Error(`It nests more than ${limits.depth} levels deep.`);
  const { data, error } = manifestSchema.safeParse(json);
  if (!data) throw new Error(`Its "${error.issues[0]?.path.join('.') || 'format'}" is missing or not valid.`);

  const names = new Set<string>();
  for (const tool of data.tools) {
    checkedInput(tool);
    if (names.has(tool.name)) throw new Error(`It has two tools named "${tool.name}".`);
    names.add(tool.name);
  }
  const server = onSite(site, 'server', data.server);
  return {
    name: data.name,
    tools: data.tools,
    ports: data.ports,
    server: server && new URL(server.origin + server.pathname.replace(/\/?$/, '/')),
    connect: onSite(site, 'connect', data.connect),
  };
}

function onSite(site: URL, field: string, reference: string | undefined): URL | undefined {
  if (reference === undefined) return undefined;
  const url = URL.canParse(reference, site.href) ? new URL(reference, site) : undefined;
  // Comparing `origin` would let a blob: URL or a user name through.
  if (url?.href.startsWith(`${site.origin}/`)) return url;
  throw new Error(`Its "${field}" must stay on the site's own origin.`);
}

/** Undefined when the site has never answered, or the cache is corrupt. */
function readCache(site: URL): { manifest?: SiteManifest } | undefined {
  try {
    const { format, json } = JSON.parse(readFileSync(cachePath(site), 'utf8'));
    return format === 1 ? { manifest: json && checkManifest(site, json) } : undefined;
  } catch {
    return undefined;
  }
}

export const cachedManifest = (site: URL): SiteManifest | undefined => readCache(site)?.manifest;

/** Whether the site has ever answered, even if only that it has no manifest. */
export const manifestAsked = (site: URL): boolean => readCache(site) !== undefined;

/** Undefined when the manifest is missing or invalid. An outage rejects, and leaves the cache alone. */
export async function fetchManifest(site: URL, timeoutMs?: number): Promise<SiteManifest | undefined> {
  const answer = await askSite(site, timeoutMs);
  // Without a usable home folder the bridge still works, and only starts more slowly.
  await writeOwnerOnly(cachePath(site), { format: 1, json: answer.manifest && answer.json }).catch(() => {});
  return answer.manifest;
}

/** Rejects with `server-unreachable` on an outage. */
export async function askSite(site: URL, timeoutMs: number = limits.handshakeMs): Promise<Answer> {
  const text = await download(new URL(manifestPath, site), timeoutMs).catch((error) => {
    throw asFailure(error, 'server-unreachable');
  });
  if (typeof text !== 'string') return text;
  try {
    const json: unknown = JSON.parse(text);
    return { manifest: checkManifest(site, json), json };
  } catch (error) {
    return { problem: error instanceof SyntaxError ? 'It is not JSON.' : messageOf(error) };
  }
}

async function download(url: URL, timeoutMs: number): Promise<string | { problem: string }> {
  const { request } = await import('./net.ts');
  const signal = AbortSignal.timeout(timeoutMs);
  const response = await request(url, { headers: { accept: 'application/json' }, signal });
  const { status, body } = response;
  if (status !== 200 || !body) {
    await body?.cancel();
    const answered = `${url.host} answered with status ${status}.`;
    // A firewall, a proxy or a rate limit says nothing of whether the site has a manifest.
    if (status >= 500 || [401, 403, 407, 408, 429].includes(status))
      throw new Failure('server-unreachable', answered);
    return { problem: status >= 300 && status < 400 ? `${answered} Redirects are not followed.` : answered };
  }
  const text = await readText(response, limits.manifestBytes);
  return text ?? { problem: `It is over ${limits.manifestBytes} bytes.` };
}
