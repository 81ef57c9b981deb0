// The whole adoption: each tool runs the function that the page's own controls run.
import { createTabwire } from 'tabwire/tab';
import * as notes from './notes.js';
import { app, extras, ports, tools } from './tools.js';

const agent = createTabwire({ app, ports, ...extras });

agent.tool({ ...tools.list, run: () => notes.list() });
agent.tool({ ...tools.add, run: ({ text }) => notes.add(text) });
agent.tool({ ...tools.mark, run: ({ id, done }) => notes.mark(id, done) });
agent.tool({
  ...tools.remove,
  describe: ({ id }) => `Delete the note “${notes.get(id).text}”.`,
  run: ({ id }) => notes.remove(id),
});

document.querySelector('#connect').addEventListener('click', () => agent.openDialog());
