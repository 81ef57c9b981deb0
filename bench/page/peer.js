import { echoes, toolsOfThisPage } from './tools.js';

/** The peer takes MCP's own blocks, so an image gets the browser's fastest way to base64. */
async function blockOf(value) {
  if (!(value instanceof Blob))
    return { type: 'text', text: typeof value === 'string' ? value : JSON.stringify(value) };
  return { type: 'image', mimeType: value.type, data: new Uint8Array(await value.arrayBuffer()).toBase64() };
}

const add = ({ name, description, input, run }) =>
  navigator.modelContext.registerTool({
    name,
    description,
    inputSchema: input,
    execute: async (args) => ({ content: [await blockOf(await run(args))] }),
  });

for (const tool of toolsOfThisPage()) add(tool);

window.register = (prefix, count) => {
  const added = echoes(prefix, count);
  for (const tool of added) add(tool);
  window.withdraw = () => added.map(({ name }) => navigator.modelContext.unregisterTool(name));
};
