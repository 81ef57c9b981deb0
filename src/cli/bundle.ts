// `tabwire bundle`: one file that Claude Desktop installs, and runs with its own Node.
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { zipSync } from 'fflate';
import { cachedManifest, fetchManifest } from '../bridge/manifest.ts';
import { commandFiles, scriptName } from './copy.ts';
import { type BridgeFlags, bridgeArguments } from './flags.ts';
import { serverName } from './install/names.ts';
import { nodeVersion, version } from './package.ts';

export interface BundleFlags extends BridgeFlags {
  out?: string;
}

export async function bundle(site: URL, flags: BundleFlags): Promise<void> {
  // The site may not be live yet, and only lends the bundle its name.
  const app = await fetchManifest(site).catch(() => cachedManifest(site));
  const manifest = {
    manifest_version: '0.3',
    name: `tabwire-${`${site.host}${site.pathname}`.match(/[a-z\d]+/gi)?.join('-')}`,
    display_name: app?.name ?? site.host,
    version,
    description: `Lets Claude use the tools of your open ${site.host} tab, after you type a pairing code.`,
    author: { name: site.host },
    homepage: site.href,
    server: {
      type: 'node',
      entry_point: scriptName,
      mcp_config: {
        command: 'node',
        args: [
          `\${__dirname}/${scriptName}`,
          ...bridgeArguments(site, flags),
          // The form gives a list with no flag before each item, so the folders follow the site.
          '--form-folders',
          `\${user_config.folders}`,
        ],
        env: { TABWIRE_KEY: `\${user_config.key}` },
      },
    },
    tools_generated: true,
    compatibility: { runtimes: { node: `>=${nodeVersion}` } },
    // Without a default, an empty field would arrive as its own placeholder.
    user_config: {
      key: {
        type: 'string',
        title: 'API key',
        description:
          "From the app's settings. Leave it empty if the app has no keys, or you ran tabwire login.",
        sensitive: true,
        default: '',
      },
      folders: {
        type: 'directory',
        title: 'Folders',
        description: 'Files can move between the app and these folders only. Exports go to the first.',
        multiple: true,
        default: [],
      },
    },
  };

  const files = Object.fromEntries(await commandFiles());
  const out = resolve(flags.out ?? `${serverName(site)}.mcpb`);
  await mkdir(dirname(out), { recursive: true });
  await writeFile(
    out,
    zipSync({ 'manifest.json': Buffer.from(JSON.stringify(manifest, null, 2)), ...files }),
  );
  console.log(`Wrote ${out}. Open it with Claude Desktop to install it.`);
}
