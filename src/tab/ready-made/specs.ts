// The ready-made tools as data, for pages and manifests alike.
import type { JsonSchema, ToolSpec } from '../../protocol/tools.ts';
import type { TabwireOptions } from '../types.ts';

export type ReadyMadeOptions = Pick<TabwireOptions, 'screenshot' | 'panels' | 'console' | 'readScope'>;

/** The definitions of the tools that these options add, for a manifest. */
export function readyMade(options: ReadyMadeOptions): ToolSpec<JsonSchema>[] {
  const panels = Object.keys(options.panels ?? {});
  const read = { effect: 'read', scope: options.readScope, input: { type: 'object' } } as const;
  const specs: ToolSpec<JsonSchema>[] = [];
  if (options.screenshot) {
    specs.push({ ...read, name: 'screenshot_viewport', description: 'A picture of what the person sees.' });
  }
  if (panels.length > 0) {
    specs.push({
      ...read,
      name: 'screenshot_panel',
      description: 'A picture of one panel. The result says whether it is exact or redrawn.',
      input: { type: 'object', properties: { panel: { type: 'string', enum: panels } }, required: ['panel'] },
    });
  }
  if (options.console) {
    specs.push({
      ...read,
      name: 'console_messages',
      description: "The page's recent console messages and errors.",
      input: { type: 'object', properties: { errorsOnly: { type: 'boolean' } } },
      diagnostic: true,
    });
  }
  return specs;
}
