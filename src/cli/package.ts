// The package that this command is running from.
import { createRequire } from 'node:module';
import { dirname } from 'node:path';

const load = createRequire(import.meta.url);
const manifest = load.resolve('tabwire/package.json');

export const packageFolder = dirname(manifest);
export const { version }: { version: string } = load(manifest);
