// Loads an app's module. TypeScript goes through the app's own loader, so that Tabwire ships none.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { messageOf } from '../protocol/failure.ts';

type Exports = Record<string, unknown>;

interface Loaders {
  jiti: { createJiti(from: string, options: object): { import(path: string): Promise<Exports> } };
  vite: { runnerImport?(path: string, options: object): Promise<{ module: Exports }> };
}

/** A package as the app's module would find it. */
function appPackage<Name extends keyof Loaders>(name: Name, path: string): Loaders[Name] | undefined {
  try {
    return createRequire(path)(name);
  } catch {
    return undefined;
  }
}

async function load(path: string): Promise<Exports> {
  if (/\.([cm]?ts|[jt]sx)$/.test(path)) {
    const vite = appPackage('vite', path);
    if (vite?.runnerImport)
      return (await vite.runnerImport(path, { resolve: { tsconfigPaths: true } })).module;
    const jiti = appPackage('jiti', path);
    if (jiti) return jiti.createJiti(path, { jsx: true, tsconfigPaths: true, fsCache: false }).import(path);
  }
  return import(pathToFileURL(path).href);
}

export async function loadModule(path: string): Promise<Exports> {
  if (!existsSync(path)) throw new Error(`There is no module at ${path}.`);
  try {
    return await load(path);
  } catch (error) {
    const advice =
      Object(error).code === 'ERR_UNKNOWN_FILE_EXTENSION'
        ? 'For TypeScript, the app needs Vite or jiti: npm install -D jiti'
        : 'It must load in Node, so keep the defineTool definitions apart from code that needs a page.';
    throw new Error(`Could not load ${path}: ${messageOf(error)}\n${advice}`);
  }
}
