// Where every call from the MCP client arrives: the fixed tools are answered here, the rest go to a tab.
import type { Implementation } from '@modelcontextprotocol/server';
import type { Cancel } from '../protocol/clock.ts';
import { Failure } from '../protocol/failure.ts';
import { limits } from '../protocol/limits.ts';
import type { FixedToolName } from '../protocol/tools.ts';
import type { BridgeOptions } from './bridge.ts';
import type { Catalog } from './catalog.ts';
import { fixedArguments } from './fixed-arguments.ts';
import { Handles } from './handles.ts';
import { log } from './log.ts';
import { Loopback } from './loopback/loopback.ts';
import type { SiteManifest } from './manifest.ts';
import { envelopeBytes } from './mcp/encode.ts';
import { isFixedTool } from './mcp/fixed-tools.ts';
import { type OpenSession, openSession, type Surroundings } from './open-session.ts';
import { callPage } from './page-calls.ts';
import { nodeClock as clock, nodeSuite } from './platform.ts';
import { type Job, jobOf, jsonReply, type Reply } from './reply.ts';
import { invitation, status, tabReports, toolReports } from './reports.ts';
import type { Session } from './session/session.ts';

/** Tools that a page registers over a few frames make one change to the list. */
const listDelayMs = 30;

type Client = () => Implementation | undefined;

/** The name that the person is shown. It is the client's own claim, so it is kept short and plain. */
function agentName(client: Implementation | undefined): string {
  const name = String(client?.title || client?.name || '')
    .replace(/[\p{C}\s]+/gu, ' ')
    .trim();
  return [...name].slice(0, 32).join('') || 'AI agent';
}

export class Desk {
  readonly #options: BridgeOptions;
  readonly #catalog: Catalog;
  readonly #freshManifest: () => Promise<SiteManifest | undefined>;
  readonly #surroundings: Surroundings;
  readonly #handles = new Handles(clock);
  readonly #watchers = new Set<() => void>();
  #current: OpenSession | undefined;
  /** Connecting and disconnecting take turns, so that there is never more than one session. */
  #turn: Promise<unknown> = Promise.resolve();
  #cancelListUpdate: Cancel | undefined;
  /** A tab beyond these ends the wait for a code, also one that came in by a click or woke up. */
  #tabsBeforeCode = 0;

  constructor(
    options: BridgeOptions,
    catalog: Catalog,
    freshManifest: () => Promise<SiteManifest | undefined>,
  ) {
    this.#options = options;
    this.#catalog = catalog;
    this.#freshManifest = freshManifest;
    const origins = [options.site.origin, ...options.origins];
    const loopback = new Loopback(origins, clock);
    this.#surroundings = { options, origins, loopback, clock, changed: () => this.#changed() };
  }

  /** Throws a `Failure`, or returns a job that may reject with one. */
  call(name: string, args: Record<string, unknown>, client: Client): Job {
    if (isFixedTool(name)) return this.#fixed(name, args, client);
    return this.#callPage(name, args);
  }

  async close(): Promise<void> {
    await this.#current?.end('The bridge has stopped.');
  }

  #callPage(name: string, args: Record<string, unknown>): Job {
    return this.#handles.timely(
      callPage(this.#session(), name, args, this.#options.maxResult - envelopeBytes),
    );
  }

  #session(): Session {
    const session = this.#current?.session;
    if (!session) throw new Failure('not-attached', 'No session has been started.');
    if (session.ended) throw session.ended;
    return session;
  }

  #fixed(name: FixedToolName, written: Record<string, unknown>, client: Client): Job {
    const session = this.#current?.session;
    switch (name) {
      case 'session_connect': {
        const { open } = fixedArguments(name, written);
        return this.#inTurn(() => this.#connect(agentName(client()), open === true));
      }
      case 'session_status':
        return fixedArguments(name, written).wait ? this.#awaitPairing() : jobOf(this.#status());
      case 'session_list_tabs':
        return jobOf(jsonReply({ tabs: tabReports(session) }));
      case 'session_select_tab': {
        const { router } = this.#session();
        router.selected = router.byId(fixedArguments(name, written).tab);
        return jobOf(jsonReply({ selected: router.selected.id }));
      }
      case 'session_disconnect':
        return this.#inTurn(async () => {
          await this.#current?.end('The agent ended the session.');
          return jsonReply({ status: 'ended' });
        });
      case 'tool_list': {
        const { name: part = '', tab: id } = fixedArguments(name, written);
        const tab = id ? this.#session().router.byId(id) : undefined;
        this.#updateList();
        const tools = this.#catalog.pageTools.filter(
          (tool) => tool.name.includes(part) && (tab?.tools.has(tool.name) ?? true),
        );
        return jobOf(jsonReply(toolReports(tools, session?.roster.listed ?? [])));
      }
      case 'tool_call': {
        const { name: tool, arguments: args, ...routing } = fixedArguments(name, written);
        if (isFixedTool(tool)) throw new Failure('invalid-input', `Call ${tool} directly.`);
        return this.#callPage(tool, { ...args, ...routing });
      }
      case 'tool_wait': {
        const { handle, cancel } = fixedArguments(name, written);
        return this.#handles.wait(handle, cancel === true);
      }
    }
  }

  #inTurn(work: () => Promise<Reply>): Job {
    const result = this.#turn.then(work);
    this.#turn = result.catch(() => {});
    return jobOf(result);
  }

  async #connect(agent: string, openBrowser: boolean): Promise<Reply> {
    const manifest = await this.#freshManifest();
    await this.#current?.check(manifest);
    if (!this.#current || this.#current.session.ended) {
      this.#current = await openSession(agent, manifest, this.#surroundings);
    }
    this.#tabsBeforeCode = this.#current.session.roster.attached;
    const answer = invitation(
      await this.#current.newCode(),
      manifest?.connect ?? this.#options.site,
      clock.date(),
    );
    // Load the curve while the person types.
    clock.after(0, () => void nodeSuite.pake());
    if (openBrowser) {
      import('open')
        .then(({ default: open }) => open(answer.url))
        .catch(() => log('Could not open a browser.'));
    }
    return jsonReply(answer);
  }

  #status(): Reply {
    this.#updateList();
    return jsonReply(status(this.#current?.session));
  }

  #awaitPairing(): Job {
    let stop = () => {};
    const waited = new Promise<void>((resolve) => {
      const watch = () => {
        const session = this.#current?.session;
        const code = session?.door.code.is;
        const attached = session?.roster.attached ?? 0;
        const untyped = code === 'live' && attached <= this.#tabsBeforeCode;
        const arriving = code === 'used' && (session?.arriving || attached === 0);
        if (!untyped && !arriving) stop();
      };
      const cancelTimer = clock.after(limits.replyMs, () => stop());
      stop = () => {
        cancelTimer();
        this.#watchers.delete(watch);
        resolve();
      };
      this.#watchers.add(watch);
      watch();
    });
    return { result: waited.then(() => this.#status()), cancel: () => stop() };
  }

  #changed(): void {
    this.#cancelListUpdate ??= clock.after(listDelayMs, () => this.#updateList());
    for (const watch of this.#watchers) watch();
  }

  #updateList(): void {
    if (!this.#cancelListUpdate) return;
    this.#cancelListUpdate();
    this.#cancelListUpdate = undefined;
    this.#catalog.setLive(this.#current?.session.roster.tools() ?? new Map());
  }
}
