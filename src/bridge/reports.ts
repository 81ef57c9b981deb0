// What the fixed tools tell an agent about its session.
import type { Tool } from '@modelcontextprotocol/server';
import { showCode } from '../protocol/code.ts';
import { errors } from '../protocol/errors.ts';
import { Failure } from '../protocol/failure.ts';
import { limits } from '../protocol/limits.ts';
import type { Session } from './session/session.ts';
import type { Tab } from './session/tabs.ts';

/** Above this many tools, a listing with schemas would crowd out the conversation. */
const toolsWithSchemas = 40;

export function invitation(code: string, connect: URL, now: number) {
  const url = new URL(connect);
  url.searchParams.set('agent', 'connect');
  return {
    code: showCode(code),
    expiresAt: new Date(now + limits.codeMs).toISOString(),
    url: url.href,
    steps: [
      `Open ${url.href}, or choose "Connect AI agent" in a tab of the app that is open already.`,
      `Type the code ${showCode(code)} and choose Allow.`,
    ],
    next: 'Show the person the code and these steps. Then call session_status with wait: true.',
  };
}

function stateOf({ link, page }: Tab): string {
  if (!link) return 'away';
  return page.paused ? 'paused' : page.visible ? 'visible' : 'hidden';
}

export function tabReports(session: Session | undefined) {
  return (session?.roster.listed ?? []).map((tab) => ({
    id: tab.id,
    title: tab.page.title,
    page: tab.address,
    owner: tab.owner ?? null,
    path: tab.path,
    state: stateOf(tab),
    selected: tab === session?.router.selected,
    tools: [...tab.tools.keys()],
  }));
}

/** What became of a code for one more tab, if it has paired none. */
const unusedCode = {
  live: 'not typed yet',
  denied: 'human-denied',
  expired: 'expired',
  used: undefined,
  none: undefined,
};

export function status(session: Session | undefined) {
  const connect = 'Call session_connect for a new code.';
  if (!session) return { status: 'not-connected', next: connect };
  if (session.ended) {
    const { code, detail } = session.ended;
    if (code !== 'not-attached' && code !== 'session-ended') throw session.ended;
    return { status: 'ended', reason: detail || errors[code].message, next: connect };
  }
  const tabs = tabReports(session);
  const code = session.door.code.is;
  const connected = session.roster.attached > 0;
  if (code === 'denied' && !connected)
    throw new Failure('human-denied', 'They chose Deny in the pairing dialog.');
  if (session.roster.hint) return { status: 'version-mismatch', tabs, next: session.roster.hint };
  if (connected) {
    const { selected } = session.router;
    const next =
      selected && !selected.link
        ? `The selected tab ${selected.id} is away. If it is closed, choose another with session_select_tab.`
        : "Call the page's tools. If they are not in your list, use tool_list and tool_call.";
    return { status: 'connected', tabs, lastCode: unusedCode[code], next };
  }
  if (code === 'live')
    return { status: 'waiting', tabs, next: 'The code has not been typed yet. Wait again.' };
  if (code === 'expired') return { status: 'code-expired', tabs, next: connect };
  return {
    status: 'away',
    tabs,
    next: `Ask the person to bring the tab to the front. If it is closed: ${connect}`,
  };
}

export function toolReports(tools: Tool[], tabs: Tab[]) {
  const brief = tools.length > toolsWithSchemas;
  return {
    tools: tools.map(({ name, description, inputSchema }) => ({
      name,
      description,
      inputSchema: brief ? undefined : inputSchema,
      tabs: tabs.filter((tab) => tab.tools.has(name)).map(({ id }) => id),
    })),
    next: brief ? 'Call tool_list with `name` for schemas, then tool_call.' : 'Call one with tool_call.',
  };
}
