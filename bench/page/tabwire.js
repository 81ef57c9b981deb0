import { createTabwire } from 'tabwire/tab';
import { echoes, fileTools, tools, toolsOfThisPage } from './tools.js';

const agent = createTabwire({ app: 'Benchmark', ...JSON.parse(document.body.dataset.options) });
const offered = toolsOfThisPage();
for (const tool of offered) agent.tool(tool);
if (offered === tools) {
  for (const tool of fileTools) agent.tool(tool);
  agent.tool({
    name: 'open',
    description: 'Opens a tab that joins by itself.',
    effect: 'write',
    input: { type: 'object', properties: { url: { type: 'string' } } },
    run: ({ url }) => agent.openTab(url),
  });
}

window.register = (prefix, count) => {
  const removers = echoes(prefix, count).map((tool) => agent.tool(tool));
  window.withdraw = () => removers.map((remove) => remove());
};
document.querySelector('#connect').onclick = () => agent.openDialog();
