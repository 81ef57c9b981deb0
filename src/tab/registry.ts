import { limits } from '../protocol/limits.ts';
import type { ToolDescriptor } from '../protocol/messages.ts';
import { describeTool } from '../protocol/tools.ts';
import type { Tool } from './types.ts';

export interface Registered {
  tool: Tool;
  descriptor: ToolDescriptor;
  /** It came from `document.modelContext`, so it must not be exported there again. */
  adopted: boolean;
}

/** The tools that this page offers now. */
export class Registry {
  readonly tools = new Map<string, Registered>();
  readonly #listeners = new Set<(name: string) => void>();

  /** Returns a function that withdraws this registration, but not one that has replaced it. */
  add(tool: Tool, adopted = false): () => void {
    const { name } = tool;
    const registered = { tool, descriptor: describeTool(tool), adopted };
    if (typeof tool.run !== 'function') throw new TypeError(`The tool "${name}" needs a run function.`);
    if (this.tools.size >= limits.tools && !this.tools.has(name)) {
      throw new RangeError(`A page can offer ${limits.tools} tools. Withdraw some before adding "${name}".`);
    }
    this.tools.set(name, registered);
    this.#changed(name);
    return () => {
      if (this.tools.get(name) !== registered) return;
      this.tools.delete(name);
      this.#changed(name);
    };
  }

  subscribe(listener: (name: string) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  #changed(name: string): void {
    for (const listener of this.#listeners) listener(name);
  }
}
