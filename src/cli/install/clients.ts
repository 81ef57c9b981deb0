// Where each MCP client keeps its list of servers.
import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { ClientName } from './names.ts';

interface Client {
  title: string;
  file: string;
  /** The top-level key that holds the servers. */
  section: string;
  /** What this client wants in an entry besides the command. */
  extra?: Record<string, string>;
}

export function knownClients(
  platform: NodeJS.Platform = process.platform,
  env: NodeJS.ProcessEnv = process.env,
  home: string = homedir(),
): Record<ClientName, Client> {
  const roaming = env.APPDATA || join(home, 'AppData', 'Roaming');
  const xdg = env.XDG_CONFIG_HOME || join(home, '.config');
  const on = (windows: string, macOs: string, other: string) =>
    platform === 'win32' ? windows : platform === 'darwin' ? macOs : other;
  const apps = on(roaming, join(home, 'Library', 'Application Support'), xdg);
  const claude = (platform === 'win32' && packagedClaude(env.LOCALAPPDATA)) || join(apps, 'Claude');
  const zed = on(join(roaming, 'Zed'), join(home, '.config', 'zed'), join(xdg, 'zed'));
  const section = 'mcpServers';
  const extra = { type: 'stdio' };

  return {
    'claude-code': {
      title: 'Claude Code',
      file: join(env.CLAUDE_CONFIG_DIR || home, '.claude.json'),
      section,
      extra,
    },
    'claude-desktop': { title: 'Claude Desktop', file: join(claude, 'claude_desktop_config.json'), section },
    cursor: { title: 'Cursor', file: join(home, '.cursor', 'mcp.json'), section },
    vscode: { title: 'VS Code', file: join(apps, 'Code', 'User', 'mcp.json'), section: 'servers', extra },
    codex: {
      title: 'Codex',
      file: join(env.CODEX_HOME || join(home, '.codex'), 'config.toml'),
      section: 'mcp_servers',
    },
    gemini: { title: 'Gemini CLI', file: join(home, '.gemini', 'settings.json'), section },
    windsurf: { title: 'Windsurf', file: join(home, '.codeium', 'windsurf', 'mcp_config.json'), section },
    zed: { title: 'Zed', file: join(zed, 'settings.json'), section: 'context_servers' },
  };
}

/** The packaged Windows app has a private copy of AppData, and reads only that. */
function packagedClaude(localAppData: string | undefined): string | undefined {
  const packages = localAppData && join(localAppData, 'Packages');
  if (!packages || !existsSync(packages)) return undefined;
  return readdirSync(packages)
    .filter((name) => name.startsWith('Claude_'))
    .map((name) => join(packages, name, 'LocalCache', 'Roaming', 'Claude'))
    .find(existsSync);
}
