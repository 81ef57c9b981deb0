import { fileURLToPath } from 'node:url';
import { z } from 'zod';

const port = z
  .string()
  .trim()
  .regex(/^\d+$/, 'Expected a port number')
  .transform(Number)
  .pipe(z.int().max(65_535));

const environment = z.object({
  PORT: port.default(3000),
  TABLETOP_DATA: z.string().default(fileURLToPath(new URL('../.data', import.meta.url))),
  TABLETOP_BRIDGE_PORTS: z
    .string()
    .transform((list) => list.split(','))
    .pipe(z.array(port))
    .optional(),
});

export function readSettings(env: NodeJS.ProcessEnv) {
  const { data, error } = environment.safeParse(env);
  if (error) throw new Error(`Mend this environment variable and start again.\n${z.prettifyError(error)}`);
  return { port: data.PORT, dataFolder: data.TABLETOP_DATA, bridgePorts: data.TABLETOP_BRIDGE_PORTS };
}

export type Settings = ReturnType<typeof readSettings>;
