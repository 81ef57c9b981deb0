// The part of WebMCP that Tabwire uses, as Chromium implements it.
import type { JsonSchema } from '../../protocol/tools.ts';

interface Described {
  name: string;
  title?: string | undefined;
  description: string;
  inputSchema?: JsonSchema;
  annotations?: { readOnlyHint?: boolean; consequentialHint?: boolean };
}

export interface ListedTool extends Described {
  /** The frame that registered it. */
  window?: Window;
}

interface ModelContext extends EventTarget {
  registerTool(
    tool: Described & { execute(input: unknown, options?: { signal?: AbortSignal }): Promise<unknown> },
    options: { signal: AbortSignal },
  ): Promise<void>;
  getTools(): Promise<ListedTool[]>;
  /** Resolves to a string that the tool returned, or else to its value as JSON. */
  executeTool(tool: ListedTool, input: object, options: { signal: AbortSignal }): Promise<string | null>;
}

export const modelContext = () =>
  (globalThis.document as (Document & { modelContext?: ModelContext }) | undefined)?.modelContext;

/** The names under which Tabwire's own tools stand there now, so that they are not adopted back. */
export const exportedNames = new Set<string>();
