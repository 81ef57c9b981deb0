import type { Clock } from '../protocol/clock.ts';
import { accountId } from './admission.ts';
import { configure } from './config.ts';
import { createFetch } from './http/app.ts';
import { nodeHandler } from './http/node.ts';
import { Cluster } from './relay/cluster.ts';
import { Relay } from './relay/relay.ts';
import { openStore } from './store/store.ts';
import type { TabwireServer, TabwireServerOptions } from './types.ts';

export async function assemble(options: TabwireServerOptions, clock: Clock): Promise<TabwireServer> {
  const config = configure(options, clock);
  const store = await openStore(options.database, config, (account) => relay.review([account]));
  const cluster =
    options.redis && config.relay
      ? await Cluster.start(options.redis, config).catch(async (error) => {
          await store.close();
          throw error;
        })
      : undefined;
  const relay: Relay = new Relay({ config, store }, cluster);
  const { accounts, keys } = store;

  return {
    fetch: createFetch({ config, store }),
    handle: nodeHandler({ config, store }),
    upgrade: (request, socket, head) => relay.upgrade(request, socket, head),
    setAgentAccess: async (account, access) => accounts.setAccess(accountId(account), access),
    deleteAccount: async (account) => accounts.delete(accountId(account)),
    keys: {
      create: async (key) => keys.create({ ...key, account: accountId(key.account) }),
      list: async ({ account }) => keys.list({ account: accountId(account) }),
      revoke: async ({ account, id }) => keys.revoke({ account: accountId(account), id }),
    },
    metrics: () => relay.metrics,
    health: async () => ({ database: await store.reachable(), ...(cluster && { redis: cluster.connected }) }),
    async close() {
      relay.close();
      cluster?.close();
      await store.close();
    },
  };
}
