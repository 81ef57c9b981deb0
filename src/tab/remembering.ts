// "Remember this agent": the browser's half of a grant that outlives the session.
import { limits } from '../protocol/limits.ts';
import type { Pairing } from './pairing.ts';
import { type RememberedRecord, remembered } from './storage.ts';

export function rememberedGrants({ record: { agent, account } }: Pairing): RememberedRecord[] {
  return remembered.all().filter((record) => record.agent === agent && record.account === account);
}

/** If the bridge cannot store its half, the chip simply does not say that the agent is remembered. */
export async function remember({ record, endpoint }: Pairing): Promise<void> {
  const { agent, account, consent } = record;
  const grant = await endpoint.askGrant('remember').catch(() => undefined);
  const expires = Date.now() + limits.rememberMs;
  if (grant) remembered.write({ format: 1, agent, account, consent, grant, expires }, grant.id);
}

export function rememberOptions(pairing: Pairing): void {
  const { consent } = pairing.record;
  for (const record of rememberedGrants(pairing)) remembered.write({ ...record, consent }, record.grant.id);
}

export function forget(pairing: Pairing): void {
  for (const { grant } of rememberedGrants(pairing)) {
    remembered.erase(grant.id);
    pairing.endpoint.tell({ t: 'forget', grant: grant.id });
  }
}
