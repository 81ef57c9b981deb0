// Offers the tools that the page has registered with WebMCP, and follows their changes.
import { messageOf } from '../../protocol/failure.ts';
import type { ToolSpec } from '../../protocol/tools.ts';
import type { App } from '../create.ts';
import { exportedNames, type ListedTool, modelContext } from './model-context.ts';

function specOf(tool: ListedTool, { effects = {} }: NonNullable<App['adoption']>): ToolSpec {
  const { name, title, description, inputSchema, annotations } = tool;
  const stated = Object.hasOwn(effects, name) ? effects[name] : undefined;
  return {
    // WebMCP allows dots, and model APIs do not.
    name: name.replaceAll('.', '_'),
    title: title || undefined,
    description,
    input: inputSchema ?? { type: 'object' },
    effect: stated ?? (annotations?.readOnlyHint ? 'read' : 'destructive'),
  };
}

/** An MCP result keeps its blocks. Anything else is text already, and parsing could round its numbers. */
function resultOf(text: string | null): unknown {
  if (text === null || text === 'undefined') return undefined;
  try {
    const value = JSON.parse(text);
    return Array.isArray(value?.content) ? value : text;
  } catch {
    return text;
  }
}

/** Returns a function that brings the adopted tools up to date. */
export function adopter(app: App): () => Promise<void> {
  const context = modelContext();
  const adopted = new Map<string, () => void>();
  let turn = Promise.resolve();

  function offer(listed: ListedTool, spec: ToolSpec): () => void {
    try {
      if (app.registry.tools.has(spec.name)) throw new Error('The page has another tool of that name.');
      return app.registry.add(
        {
          ...spec,
          run: async (input, { signal }) =>
            resultOf((await context?.executeTool(listed, input, { signal })) ?? null),
        },
        true,
      );
    } catch (error) {
      console.warn(`Tabwire did not adopt the WebMCP tool "${listed.name}". ${messageOf(error)}`);
      return () => {};
    }
  }

  async function update(): Promise<void> {
    const exported = new Set(exportedNames);
    const listed = (app.adoption && (await context?.getTools())) ?? [];
    const wanted = new Map<string, [ListedTool, ToolSpec]>();
    for (const tool of listed) {
      const ours = exported.has(tool.name) || exportedNames.has(tool.name);
      if (!app.adoption || ours || (tool.window ?? window) !== window) continue;
      const spec = specOf(tool, app.adoption);
      wanted.set(JSON.stringify([tool.name, spec]), [tool, spec]);
    }
    for (const [key, withdraw] of adopted) {
      if (!wanted.has(key) && adopted.delete(key)) withdraw();
    }
    for (const [key, [tool, spec]] of wanted) {
      if (!adopted.has(key)) adopted.set(key, offer(tool, spec));
    }
  }

  context?.addEventListener('toolchange', () => void app.refresh?.());
  return () => (turn = turn.then(update, update));
}
