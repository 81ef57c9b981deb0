// Checks the options once, at the start, and fills in their defaults.
import ipaddr from 'ipaddr.js';
import * as z from 'zod/mini';
import type { Clock } from '../protocol/clock.ts';
import { defaultQuotas, limits } from '../protocol/limits.ts';
import { isLoopback } from '../protocol/loopback.ts';
import { manifestPath, manifestSchema } from '../protocol/manifest.ts';
import { describeTool } from '../protocol/tools.ts';
import type { ServerEvent, TabwireServerOptions } from './types.ts';

export type Config = ReturnType<typeof configure>;

function refuse(option: string, problem: string): never {
  throw new TypeError(`Tabwire cannot use the option "${option}": ${problem}.`);
}

/** Keys and cookies travel to these addresses. */
function secureUrl(option: string, value: string | URL, base?: URL): URL {
  if (!URL.canParse(value, base)) refuse(option, `"${value}" is not a URL such as https://app.example`);
  const url = new URL(value, base);
  url.protocol = url.protocol.replace(/^ws/, 'http');
  if (url.protocol !== 'https:' && !(url.protocol === 'http:' && isLoopback(url))) {
    refuse(option, `"${value}" must start with https://, or with http:// on localhost`);
  }
  return url;
}

function relayUrl(relay: TabwireServerOptions['relay'], own: URL): URL | undefined {
  if (relay === false) return undefined;
  const url = relay === true || relay === undefined ? own : secureUrl('relay', relay, own);
  return new URL(url.href.replace(/^http/, 'ws'));
}

function importRanges(imports: TabwireServerOptions['imports']) {
  if (imports === false) return undefined;
  return (typeof imports === 'object' ? imports.alsoAllow : []).map((range) =>
    ipaddr.isValidCIDR(range)
      ? ipaddr.parseCIDR(range)
      : refuse('imports', `"${range}" is not a range such as 10.1.0.0/16`),
  );
}

function manifestJson(options: TabwireServerOptions, site: URL, name: string, server: string): string {
  const { tools = [], scopes = {}, connect, ports } = options;
  const names = new Set<string>();
  for (const tool of tools) {
    if (names.has(tool.name)) refuse('tools', `two tools are named "${tool.name}"`);
    names.add(tool.name);
    if (tool.scope !== undefined && !Object.hasOwn(scopes, tool.scope)) {
      refuse('scopes', `add "${tool.scope}", which the tool "${tool.name}" needs`);
    }
  }
  if (connect !== undefined && secureUrl('connect', connect, site).origin !== site.origin) {
    refuse('connect', `it must be a page of ${site.origin}`);
  }
  const manifest = { format: 1, name, server, connect, ports, tools: tools.map(describeTool) };
  const [issue] = z.safeParse(manifestSchema, manifest).error?.issues ?? [];
  if (issue) refuse(String(issue.path[0]), `a manifest cannot hold it (${issue.code})`);
  const json = JSON.stringify(manifest);
  if (Buffer.byteLength(json) > limits.manifestBytes) {
    refuse('tools', `they make a manifest of over ${limits.manifestBytes} bytes`);
  }
  return json;
}

function quotasOf({ quotas = {} }: TabwireServerOptions) {
  for (const [name, value] of Object.entries(quotas)) {
    if (!Object.hasOwn(defaultQuotas, name) || !(value >= 1)) {
      refuse('quotas', `give a number from 1 up for any of ${Object.keys(defaultQuotas).join(', ')}`);
    }
  }
  return { ...defaultQuotas, ...quotas };
}

function logErrors(event: ServerEvent): void {
  if (event.type === 'error') console.error(`tabwire: ${event.during} failed: ${event.message}`);
}

export function configure(options: TabwireServerOptions, clock: Clock) {
  const { authenticate, onEvent = logErrors } = options;
  if (typeof authenticate !== 'function') refuse('authenticate', 'give a function from Request to account');
  const given = secureUrl('site', options.site);
  const site = new URL(given.pathname.replace(/\/?$/, '/'), given);
  const path = new URL(options.path ?? 'tabwire', site).pathname.replace(/\/$/, '');
  if (!path) refuse('path', 'give a path of its own, such as /tabwire');
  const name = options.name ?? site.host;
  return {
    clock,
    site,
    name,
    path,
    authenticate,
    origins: [site, ...(options.origins ?? [])].map((origin) => secureUrl('origins', origin).origin),
    scopes: options.scopes ?? {},
    signIn: options.signIn,
    relay: relayUrl(options.relay, new URL(`${path}/relay`, site)),
    /** Undefined when imports are off. */
    importRanges: importRanges(options.imports),
    quotas: quotasOf(options),
    manifest: { path: site.pathname + manifestPath, json: manifestJson(options, site, name, path) },
    emit(event: ServerEvent): void {
      // A hook that throws or rejects must not undo a revocation, or take the relay down.
      (async () => onEvent(event))().catch((error) => console.error('tabwire: onEvent failed:', error));
    },
  };
}
