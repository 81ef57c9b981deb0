import { pathToFileURL } from 'node:url';
import { buildTabletop } from './build.js';

await import(pathToFileURL(await buildTabletop()));
