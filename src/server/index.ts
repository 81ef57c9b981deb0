import { systemClock } from '../protocol/clock.ts';
import { assemble } from './server.ts';
import type { TabwireServer, TabwireServerOptions } from './types.ts';

export type {
  Account,
  ApiKey,
  Quotas,
  RelayMetrics,
  ServerEvent,
  TabwireServer,
  TabwireServerOptions,
} from './types.ts';

/** Opens the database, brings its tables up to date, and returns what an app mounts. */
export const createTabwireServer = (options: TabwireServerOptions): Promise<TabwireServer> =>
  assemble(options, systemClock);
