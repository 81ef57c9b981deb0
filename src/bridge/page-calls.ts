// A call to a page's tool, as the agent wrote it: sent to one tab, or with `tab: "all"` to each.
import { tooDeep } from '../protocol/depth.ts';
import { errorText } from '../protocol/errors.ts';
import { Failure } from '../protocol/failure.ts';
import { limits } from '../protocol/limits.ts';
import type { Block, Job } from './reply.ts';
import type { CallRequest } from './session/calls.ts';
import type { Session } from './session/session.ts';

function fanOut(session: Session, request: CallRequest): Job {
  const { tool } = request;
  const tabs = session.roster.listed.filter((tab) => tab.tools.has(tool));
  if (tabs.length === 0) throw session.router.nowhere(tool);
  if (!tabs.every((tab) => tab.tools.get(tool)?.diagnostic)) {
    throw new Failure(
      'invalid-input',
      `tab: "all" is for diagnostic tools, and ${tool} is not one. Name one tab.`,
    );
  }
  session.calls.needRoom(tabs.length);
  const budget = Math.floor(request.budget / tabs.length);
  const jobs = tabs.map((tab) => session.calls.start({ ...request, tab: tab.id, budget }));
  const answers = jobs.map(({ result }) =>
    result.then(
      (reply) => ({ content: reply.content, failed: reply.isError === true }),
      (failure: Failure) => ({
        content: [{ type: 'text', text: errorText(failure) }] as Block[],
        failed: true,
      }),
    ),
  );
  return {
    cancel: () => {
      for (const job of jobs) job.cancel();
    },
    result: Promise.all(answers).then((each) => ({
      content: each.flatMap(({ content }) => content),
      isError: each.every(({ failed }) => failed),
    })),
  };
}

export function callPage(
  session: Session,
  tool: string,
  written: Record<string, unknown>,
  budget: number,
): Job {
  // Models often write null or "" for an optional argument that they mean to leave out.
  const { tab: named, confirm, ...args } = written;
  const tab = named || undefined;
  if (tab !== undefined && typeof tab !== 'string')
    throw new Failure('invalid-input', 'tab must be an id such as "t1".');
  if (tooDeep(args))
    throw new Failure('too-large', `The arguments nest over ${limits.depth} deep. Nothing ran.`);
  const request = { tool, args, tab, confirm: confirm === true || confirm === 'true', budget };
  return tab === 'all' ? fanOut(session, request) : session.calls.start(request);
}
