// Which proxy and certificates a connection uses. Several MCP clients hide the environment from
// their servers, so each setting can also stand in Tabwire's own file.
import { readFile } from 'node:fs/promises';
import type { Agent, ClientRequest } from 'node:http';
import { rootCertificates } from 'node:tls';
import * as z from 'zod/mini';
import { messageOf } from '../protocol/failure.ts';
import { isLoopback } from '../protocol/loopback.ts';
import { homeFolders, privatePath } from './home.ts';
import { absolutePath } from './paths.ts';
import { unquote } from './site.ts';

const settingsSchema = z.strictObject({
  format: z.optional(z.literal(1)),
  proxy: z.optional(z.string()),
  noProxy: z.optional(z.string()),
  caFile: z.optional(z.string()),
});
type Settings = z.infer<typeof settingsSchema>;

export const settingsPath = (): string => privatePath('config.json');

export async function savedSettings(): Promise<Settings> {
  const bytes = await readFile(settingsPath()).catch(() => undefined);
  try {
    return settingsSchema.parse(JSON.parse(new TextDecoder().decode(bytes).trim() || '{}'));
  } catch {
    // The parser's own message would quote the file, and a proxy's address may hold a password.
    throw new Error(
      `Mend ${settingsPath()}. It must be JSON in UTF-8, with each backslash doubled, and only the strings "proxy", "noProxy" and "caFile".`,
    );
  }
}

export async function networkSettings(): Promise<Settings> {
  const { env } = process;
  const saved = await savedSettings();
  return {
    proxy: env.https_proxy || env.HTTPS_PROXY || saved.proxy,
    noProxy: env.no_proxy || env.NO_PROXY || saved.noProxy,
    caFile: env.TABWIRE_CA_FILE || saved.caFile || env.NODE_EXTRA_CA_CERTS,
  };
}

export function proxyFor(url: URL, { proxy, noProxy = '' }: Settings): URL | undefined {
  if (!proxy || isLoopback(url)) return undefined;
  const names = [`.${url.hostname}`, `.${url.hostname}:${url.port || 443}`];
  const exempts = (entry: string) =>
    entry === '*' || names.some((name) => name.endsWith(`.${entry.replace(/^\*?\./, '')}`));
  if ((noProxy.toLowerCase().match(/[^\s,;]+/g) ?? []).some(exempts)) return undefined;

  const address = proxy.includes('://') ? unquote(proxy) : `http://${unquote(proxy)}`;
  if (/^https?:/i.test(address) && URL.canParse(address)) return new URL(address);
  throw new Error(`Write the proxy as http://host:port, in HTTPS_PROXY or ${settingsPath()}.`);
}

/** Node's own authorities and those in the file: naming any replaces the built-in ones. */
async function authorities(caFile: string): Promise<string[]> {
  const path = absolutePath(caFile, homeFolders().config);
  const pem = await readFile(path, 'utf8').catch((error) => {
    throw new Error(`The CA file cannot be read (${messageOf(error)}). Correct its path.`);
  });
  if (pem.includes('-----BEGIN CERTIFICATE-----')) return [...rootCertificates, pem];
  throw new Error(`${path} holds no PEM certificate. Export it as Base-64 encoded X.509.`);
}

/** Options for `https.request` and `ws`. Neither can end the wait for a proxy, which `signal` does. */
export async function routeTo(url: URL, signal?: AbortSignal): Promise<{ agent?: Agent; ca?: string[] }> {
  if (url.protocol === 'http:' || url.protocol === 'ws:') {
    if (isLoopback(url)) return {};
    throw new Error('Tabwire connects to other computers over TLS only. Use an https:// address.');
  }
  const settings = await networkSettings();
  const ca = settings.caFile ? await authorities(settings.caFile) : undefined;
  const proxy = proxyFor(url, settings);
  if (!proxy) return { ca };

  const { default: library } = await import('https-proxy-agent');
  const agent = new library.HttpsProxyAgent(proxy, { ca, signal });
  // Left alone, the proxy's refusal would be passed off as the site's answer.
  agent.on('proxyConnect', ({ statusCode }: { statusCode: number }, request: ClientRequest) => {
    if (statusCode === 200) return;
    request.destroy(new Error(`The proxy ${proxy.host} refused the connection with status ${statusCode}.`));
  });
  return { agent, ca };
}
