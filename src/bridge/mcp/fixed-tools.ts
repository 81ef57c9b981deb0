// The tools that the bridge itself answers. Every client pays for these words in each conversation.
import type { Tool } from '@modelcontextprotocol/server';
import type { FixedToolName } from '../../protocol/tools.ts';

type Properties = Record<string, { type: 'string' | 'boolean' | 'object'; description: string }>;

function tool(description: string, readOnly: boolean, properties: Properties = {}, required?: string[]) {
  const inputSchema = { type: 'object' as const, properties, ...(required && { required }) };
  const annotations = readOnly ? { readOnlyHint: true } : { destructiveHint: false };
  return { description, inputSchema, annotations };
}

const tab = { type: 'string', description: 'A tab id from session_list_tabs.' } as const;

export const fixedTools = {
  session_connect: tool(
    "Start here. Returns a pairing code for the person to type into the app's tab. A new call replaces the code.",
    false,
    { open: { type: 'boolean', description: "Also open the app's connect page in their browser." } },
  ),
  session_status: tool('Tells whether a tab is paired, and which tools it offers.', true, {
    wait: {
      type: 'boolean',
      description: 'Wait up to 45 s for the person to pair. Show them the code first.',
    },
  }),
  session_list_tabs: tool('Lists the paired tabs: id, title, page, owner, path, state and tools.', true),
  session_select_tab: tool('Sets the tab that calls go to when they name none.', false, { tab }, ['tab']),
  session_disconnect: tool('Ends the session, for all of its tabs.', false),
  tool_list: tool(
    "Lists the page's tools with their schemas, including any missing from your own list.",
    true,
    {
      name: { type: 'string', description: 'Only tools whose name contains this.' },
      tab,
    },
  ),
  tool_call: {
    ...tool(
      "Calls one of the page's tools by name.",
      false,
      {
        name: { type: 'string', description: 'A name from tool_list.' },
        arguments: { type: 'object', description: "The tool's arguments." },
        tab,
        confirm: { type: 'boolean', description: 'Needed for destructive tools.' },
      },
      ['name'],
    ),
    annotations: { destructiveHint: true },
  },
  tool_wait: tool(
    'Waits for a call that answered with a handle because it was still running.',
    true,
    {
      handle: { type: 'string', description: 'The handle that the call gave.' },
      cancel: { type: 'boolean', description: 'Stop the call instead of waiting.' },
    },
    ['handle'],
  ),
} satisfies Record<FixedToolName, Omit<Tool, 'name'>>;

export const isFixedTool = (name: string): name is FixedToolName => Object.hasOwn(fixedTools, name);
