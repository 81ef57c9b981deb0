// The package that this command is running from.
import { createRequire } from 'node:module';
import { dirname } from 'node:path';

const load = createRequire(import.meta.url);
const manifest = load.resolve('tabwire/package.json');

export const packageFolder = dirname(manifest);
const about: { version: string; engines: { node: string } } = load(manifest);

export const { version } = about;
/** The oldest Node that it runs on. */
export const nodeVersion = about.engines.node.replace('>=', '');
