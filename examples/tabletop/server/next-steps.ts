import { fileURLToPath } from 'node:url';

/** This checkout's own `tabwire` command, by a path that works from any folder. */
const script = fileURLToPath(new URL('dist/node/cli.js', import.meta.resolve('tabwire/package.json')));

function forShell(word: string) {
  if (process.platform === 'win32') return `"${word}"`;
  return /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

export const nextSteps = (site: string) => `
Tabletop is running at ${site}

To play it with your AI agent, in another terminal:

  1. Give the agent a key. This opens a page where you sign up and approve it.

       node ${forShell(script)} login ${site}

  2. Add the bridge to your MCP client, and restart the client.

       node ${forShell(script)} install ${site}

     For a client that it does not list:
       ${JSON.stringify({ command: 'node', args: [script, site] })}

  3. Tell the agent "Connect to Tabletop at ${site.replace('http://', '')}". Open its link and type its code.
     Then try "Make a two-player card game about pirates, and play-test it."
`;
