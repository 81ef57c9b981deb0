// What an app publishes about itself, so that agents see its tools before any tab is paired.
import * as z from 'zod/mini';
import { limits } from './limits.ts';
import { toolDescriptor } from './messages.ts';

/** Under the site's own path. */
export const manifestPath = '.well-known/tabwire.json';

export const manifestSchema = z.object({
  format: z.literal(1),
  name: z.string().check(z.maxLength(200)),
  /** Where `tabwire/server` is mounted. Like `connect`, it is resolved against the site. */
  server: z.optional(z.string()),
  /** The page on which to pair. */
  connect: z.optional(z.string()),
  ports: z.optional(
    z.array(z.int().check(z.minimum(1), z.maximum(65535))).check(z.minLength(1), z.maxLength(16)),
  ),
  tools: z.array(toolDescriptor).check(z.maxLength(limits.tools)),
});
export type Manifest = z.infer<typeof manifestSchema>;
