// The tool list that MCP clients see: the fixed tools, the manifest's, and whatever else the tabs offer.
import { isDeepStrictEqual } from 'node:util';
import type { Tool } from '@modelcontextprotocol/server';
import type { ToolDescriptor } from '../protocol/messages.ts';
import { fixedTools } from './mcp/fixed-tools.ts';
import { publishTool } from './schemas.ts';

const fixed: Tool[] = Object.entries(fixedTools).map(([name, tool]) => ({ name, ...tool }));
const formerNamesKept = 10_000;

export class Catalog {
  /** Called once for each real change to a list that a client has read. */
  onChange: (() => void) | undefined;
  readonly #firstManifest: () => Promise<unknown>;
  readonly #names = new Set<string>(Object.keys(fixedTools));
  #manifest: ToolDescriptor[] = [];
  #live: ReadonlyMap<string, ToolDescriptor> = new Map();
  pageTools: Tool[] = [];
  #wasRead = false;

  /** The first listing waits for `firstManifest`, which should call `setManifest`. */
  constructor(firstManifest: () => Promise<unknown>) {
    this.#firstManifest = firstManifest;
  }

  async list(): Promise<Tool[]> {
    if (!this.#wasRead) await this.#firstManifest();
    this.#wasRead = true;
    return [...fixed, ...this.pageTools];
  }

  /** Whether a client may have this name from a list, now or earlier. */
  hasListed(name: string): boolean {
    return this.#names.has(name);
  }

  setManifest(tools: ToolDescriptor[]): void {
    this.#manifest = tools;
    this.#refresh();
  }

  setLive(tools: ReadonlyMap<string, ToolDescriptor>): void {
    this.#live = tools;
    this.#refresh();
  }

  #refresh(): void {
    // The order must not depend on which tab came first, and a tab's definition is fresher than the manifest's.
    const live = [...this.#live].sort(([a], [b]) => (a < b ? -1 : 1));
    const merged = new Map([...this.#manifest.map((tool) => [tool.name, tool] as const), ...live]);
    const before = this.pageTools;
    this.pageTools = [...merged.values()].map(publishTool);
    if (this.#names.size < formerNamesKept) for (const name of merged.keys()) this.#names.add(name);
    if (this.#wasRead && !isDeepStrictEqual(before, this.pageTools)) this.onChange?.();
  }
}
