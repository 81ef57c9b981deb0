import { checkedInput, type FileSpecs, type InputSchema, type ToolSpec } from '../protocol/tools.ts';
import type { NoFiles } from './types.ts';

export type { Path } from '../protocol/messages.ts';
export type { Effect, FileSpec, JsonSchema, ToolSpec } from '../protocol/tools.ts';
export { createTabwire } from './create.ts';
export { type ReadyMadeOptions, readyMade } from './ready-made/specs.ts';
export { ToolError } from './tool-error.ts';
export type {
  Consent,
  RestorePoints,
  RunContext,
  Tabwire,
  TabwireOptions,
  TabwireState,
  Tool,
} from './types.ts';
export type { Strings } from './ui/strings.ts';

/** A tool as data alone, for a module that both the page and the manifest import. Throws if it is unusable. */
export function defineTool<Input extends InputSchema, const Files extends FileSpecs = NoFiles>(
  spec: ToolSpec<Input, Files>,
): ToolSpec<Input, Files> {
  checkedInput(spec);
  return spec;
}
