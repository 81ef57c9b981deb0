// The bridge's MCP face, for clients of both protocol generations.
import {
  type BaseContext,
  CLIENT_INFO_META_KEY,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { errorResult, errorText } from '../../protocol/errors.ts';
import { asFailure } from '../../protocol/failure.ts';
import type { Catalog } from '../catalog.ts';
import type { Desk } from '../desk.ts';
import type { Progress } from '../reply.ts';
import { encodeReply } from './encode.ts';
import type { Stdio } from './stdio.ts';

export interface McpOptions {
  site: URL;
  version: string;
  maxResult: number;
  stdio: Stdio;
  catalog: Catalog;
  /** Loaded by the first call, so that a client which only lists tools starts fast. */
  desk(): Promise<Desk>;
}

/** MCP's progress must increase, but an upload, the tool and an export each count from zero. */
function progressReporter({ mcpReq }: BaseContext, progressToken: string | number) {
  let base = 0;
  let last = Number.NEGATIVE_INFINITY;
  return ({ done, total, note }: Progress) => {
    if (base + done < last) base = last;
    if (base + done <= last || mcpReq.signal.aborted) return;
    last = base + done;
    const params = {
      progressToken,
      progress: last,
      total: total === undefined ? total : base + total,
      message: note,
    };
    mcpReq.notify({ method: 'notifications/progress', params }).catch(() => {});
  };
}

/** Leaves out the helpers for logging, sampling and elicitation, which the SDK would copy into each request. */
class ToolServer extends Server {
  protected override buildContext(context: BaseContext): ServerContext {
    return context as ServerContext;
  }
}

function createServer({ site, version, maxResult, stdio, catalog, desk }: McpOptions): Server {
  const server = new ToolServer(
    { name: 'tabwire', version },
    {
      capabilities: { tools: { listChanged: true } },
      instructions:
        `These tools act in the person's open browser tab of ${site.href}, as that person. ` +
        'Start with session_connect and pass its code and steps on to them. ' +
        'If a tool of the page is missing from your list, use tool_list and tool_call.',
    },
  );

  server.setRequestHandler('tools/list', async () => ({ tools: await catalog.list() }));

  server.setRequestHandler('tools/call', async ({ params }, context) => {
    const { signal, envelope, _meta } = context.mcpReq;
    const client = () => Object(envelope)[CLIENT_INFO_META_KEY] ?? server.getClientVersion();
    try {
      const ready = await desk();
      signal.throwIfAborted();
      const job = ready.call(params.name, params.arguments ?? {}, client);
      if (_meta?.progressToken !== undefined) job.onProgress = progressReporter(context, _meta.progressToken);
      signal.onabort = job.cancel;
      return server.projectCallToolResult(encodeReply(await job.result, maxResult, stdio), undefined);
    } catch (error) {
      const failure = asFailure(error, 'tool-failed');
      const unheardOf =
        ['unknown-tool', 'not-attached'].includes(failure.code) && !catalog.hasListed(params.name);
      if (!unheardOf) return errorResult(failure);
      throw new ProtocolError(
        ProtocolErrorCode.InvalidParams,
        `Unknown tool ${params.name}. ${errorText(failure)}`,
      );
    } finally {
      // A signal often lives until the next full collection, and would keep the whole result alive.
      signal.onabort = null;
    }
  });

  catalog.onChange = () => void server.sendToolListChanged().catch(() => {});
  return server;
}

export function serveMcp(options: McpOptions): void {
  serveStdio(() => createServer(options), { transport: options.stdio });
}
