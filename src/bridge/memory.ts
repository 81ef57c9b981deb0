// The bridge's halves of "Remember this agent": grants that outlive a session, kept per site and agent.
import * as z from 'zod/mini';
import type { Clock } from '../protocol/clock.ts';
import { limits } from '../protocol/limits.ts';
import { agentName, type Grant, grant } from '../protocol/messages.ts';
import { readPrivate, siteFileName, writePrivate } from './home.ts';

const stored = z.object({
  format: z.literal(1),
  grants: z.array(z.object({ grant, agent: agentName, expires: z.number() })),
});

export function memoryOf(site: URL, agent: string, clock: Clock) {
  const file = siteFileName('remembered', site);
  const read = async () =>
    ((await readPrivate(file, stored))?.grants ?? []).filter(({ expires }) => expires > clock.date());
  const write = (grants: z.infer<typeof stored>['grants']) => writePrivate(file, { format: 1, grants });
  return {
    recall: async (): Promise<Grant[]> =>
      (await read()).flatMap((entry) => (entry.agent === agent ? entry.grant : [])).slice(-limits.remembered),
    keep: async (grant: Grant) =>
      write([...(await read()), { grant, agent, expires: clock.date() + limits.rememberMs }]),
    forget: async (id: string) => write((await read()).filter((entry) => entry.grant.id !== id)),
  };
}
