// `tabwire manifest`: writes a site's manifest from the same definitions that its pages use.
import { mkdir, readFile } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { checkManifest } from '../bridge/manifest.ts';
import { isObject } from '../bridge/plain-schema.ts';
import { clientProblems, publishTool } from '../bridge/schemas.ts';
import { messageOf } from '../protocol/failure.ts';
import { limits } from '../protocol/limits.ts';
import type { Manifest } from '../protocol/manifest.ts';
import type { ToolDescriptor } from '../protocol/messages.ts';
import { describeTool, type ToolSpec } from '../protocol/tools.ts';
import { loadModule } from './load-module.ts';

export interface ManifestFlags {
  out: string;
  name?: string;
  server?: string;
  connect?: string;
  port?: number[];
  check?: boolean;
}

export async function writeManifest(modulePath: string, flags: ManifestFlags): Promise<void> {
  const specs = new Set(definitionsIn(await loadModule(modulePath)));
  if (specs.size === 0) throw new Error(`${modulePath} exports no tool. Export what defineTool returns.`);
  const { name = basename(process.cwd()), server, connect, port: ports, out } = flags;
  for (const [flag, path] of Object.entries({ server, connect })) {
    // The same manifest serves wherever the app is deployed.
    if (path && URL.canParse(path))
      throw new Error(`Write --${flag} as a path on the site, such as /tabwire.`);
  }
  const manifest: Manifest = { format: 1, name, server, connect, ports, tools: [...specs].map(describeTool) };

  const text = `${JSON.stringify(manifest, null, 2)}\n`;
  try {
    if (Buffer.byteLength(text) > limits.manifestBytes)
      throw new Error(`It is over ${limits.manifestBytes} bytes.`);
    checkManifest(new URL('https://site.invalid/'), JSON.parse(text));
  } catch (error) {
    throw new Error(`Bridges would ignore this manifest. ${messageOf(error)}`);
  }

  if (flags.check) {
    // Git may have changed the line ends.
    const saved = (await readFile(out, 'utf8').catch(() => '')).replaceAll('\r\n', '\n');
    if (saved !== text) throw new Error(`${out} is out of date. Run this again without --check.`);
  } else {
    await mkdir(dirname(out), { recursive: true });
    await writeFileAtomic(out, text);
  }
  console.log(`${flags.check ? 'Checked' : 'Wrote'} ${out}\n${sizeReport(manifest.tools)}`);
  for (const problem of clientProblems(manifest.tools)) console.error(`warning: ${problem}`);
}

/** Definitions exported singly, or gathered in lists and plain objects. */
function definitionsIn(value: unknown, room = 4): ToolSpec[] {
  // One without an effect counts too, so that it is reported rather than left out.
  if (
    isObject(value) &&
    typeof value.name === 'string' &&
    ('effect' in value || ('description' in value && 'input' in value))
  ) {
    return [value as unknown as ToolSpec];
  }
  if (room === 0 || typeof value !== 'object' || value === null || '~standard' in value) return [];
  return Object.values(value).flatMap((member) => definitionsIn(member, room - 1));
}

function sizeReport(tools: ToolDescriptor[]): string {
  const sizes = tools.map((tool) => ({
    name: tool.name,
    bytes: Buffer.byteLength(JSON.stringify(publishTool(tool))),
  }));
  const total = sizes.reduce((sum, { bytes }) => sum + bytes, 0);
  const largest = sizes.sort((a, b) => b.bytes - a.bytes).slice(0, 3);
  return [
    `Tools: ${tools.length}. As clients see them: ${total} bytes, or about ${Math.round(total / 4)} tokens.`,
    `Largest: ${largest.map(({ name, bytes }) => `${name} (${bytes} bytes)`).join(', ')}.`,
  ].join('\n');
}
