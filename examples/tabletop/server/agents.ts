// All that the server does for AI agents: Tabwire's keys, sessions, relay and manifest.
import { join } from 'node:path';
import { createTabwireServer } from 'tabwire/server';
import { readyMade } from 'tabwire/tab';
import { diagnostics, scopes } from '../shared/tools/common.ts';
import * as editor from '../shared/tools/editor.ts';
import * as lobby from '../shared/tools/lobby.ts';
import * as table from '../shared/tools/table.ts';
import type { Accounts } from './accounts.ts';
import type { Settings } from './settings.ts';

export function createAgentServer(site: string, accounts: Accounts, { dataFolder, bridgePorts }: Settings) {
  return createTabwireServer({
    site,
    name: 'Tabletop',
    authenticate: async (request) => (await accounts.sessionOf(request.headers))?.user ?? null,
    signIn: '/sign-in?next={return}',
    connect: '/play',
    scopes,
    tools: [...[lobby, editor, table].flatMap(Object.values), ...readyMade(diagnostics)],
    ports: bridgePorts,
    database: join(dataFolder, 'tabwire.sqlite'),
  });
}
