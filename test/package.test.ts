// What people really install. It is built in a copy of the checkout, because other tests are using dist/.
import { exec } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { repository } from './cli/command.ts';
import { startAgent } from './support/agent.ts';
import { sharedBrowser } from './support/browser.ts';
import { openPage, pair } from './support/person.ts';
import { scratch } from './support/scratch.ts';
import { startSite } from './support/site.ts';

const newProfile = sharedBrowser();
const sh = async (command: string, cwd: string) => (await promisify(exec)(command, { cwd })).stdout;

async function copyOfCheckout(): Promise<string> {
  const copy = scratch();
  const names = (await sh('git ls-files -z --cached --others --exclude-standard', repository)).split('\0');
  for (const name of names.filter((each) => each && existsSync(join(repository, each)))) {
    cpSync(join(repository, name), join(copy, name));
  }
  return copy;
}

async function tarball(copy: string): Promise<string> {
  symlinkSync(join(repository, 'node_modules'), join(copy, 'node_modules'), 'junction');
  const destination = scratch();
  await sh(`npm pack --pack-destination "${destination}"`, copy);
  return join(destination, readdirSync(destination)[0]);
}

async function gitUrl(copy: string): Promise<string> {
  const as = '-c user.name=test -c user.email=test@localhost -c commit.gpgsign=false';
  await sh(`git init -q && git add -A && git ${as} commit -qm Copy`, copy);
  return `git+${pathToFileURL(copy)}`;
}

const tools = `import { defineTool } from 'tabwire/tab';
  import 'tabwire/server';
  export const echo = defineTool({ name: 'echo', description: 'Echoes.', effect: 'read' });`;

const server = `import { createTabwireServer } from 'tabwire/server';
  await createTabwireServer({ site: 'https://notes.example', authenticate: () => null, scopes: {} });`;

test.each([
  ['a tarball', tarball],
  ['a git URL', gitUrl],
])(
  'installed from %s, it is one small package that pairs and calls',
  // From git, npm first installs everything that the build needs.
  { timeout: 600_000 },
  async (_, source) => {
    const app = scratch({ 'package.json': '{}', 'tools.mjs': tools, 'server.mjs': server });
    await sh(
      `npm install --prefer-offline --no-audit --no-fund "${await source(await copyOfCheckout())}"`,
      app,
    );
    const installed = join(app, 'node_modules/tabwire');
    expect(readdirSync(join(app, 'node_modules')).filter((name) => name[0] !== '.')).toEqual(['tabwire']);
    expect(existsSync(join(installed, 'node_modules'))).toBe(false);
    await sh('tar -czf packed.tgz node_modules/tabwire', app);
    expect(statSync(join(app, 'packed.tgz')).size).toBeLessThanOrEqual(1_000_000);

    // An app's bundler must get by without the drivers that the app does not use.
    const stdin = { contents: "export * from 'tabwire/server';", resolveDir: app };
    await build({ stdin, bundle: true, platform: 'node', format: 'esm', write: false });
    await expect(sh('node server.mjs', app)).rejects.toThrow('Run: npm install libsql');

    await sh('npx --no tabwire manifest tools.mjs --out tabwire.json', app);
    const site = await startSite({
      manifestTools: JSON.parse(readFileSync(join(app, 'tabwire.json'), 'utf8')).tools,
      library: join(installed, 'dist/browser'),
    });
    const agent = await startAgent(site, { script: join(installed, 'dist/node/cli.js') });
    await expect.poll(agent.toolNames).toContain('echo');
    await pair(await openPage(await newProfile(), site), agent);
    expect(await agent.call('echo', { text: 'packed' })).toBe('packed');
  },
);
