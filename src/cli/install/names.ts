// What clients are called on the command line, and what a site is called in a client.

export const clientNames = [
  'claude-code',
  'claude-desktop',
  'cursor',
  'vscode',
  'codex',
  'gemini',
  'windsurf',
  'zed',
] as const;
export type ClientName = (typeof clientNames)[number];

/** Also takes the names as their makers write them, such as "VS Code" and "Gemini CLI". */
export function parseClient(text: string): ClientName {
  const letters = (name: string) => name.toLowerCase().replace(/[^a-z]|cli$/g, '');
  const client = clientNames.find((name) => letters(name) === letters(text));
  if (client) return client;
  throw new Error(`Choose one of ${clientNames.join(', ')}.`);
}

/** Clients put this before each tool's name, and Cursor allows the two together under 60 characters. */
const nameLength = 18;

/** Gemini CLI mistakes an underscore for the end of the name. */
export function parseServerName(text: string): string {
  if (/^[a-z\d][a-z\d-]*$/i.test(text) && text.length <= nameLength) return text;
  throw new Error(`Use up to ${nameLength} letters, digits and hyphens.`);
}

/** `notes` for `www.notes.example`, and `localhost-3000` for `localhost:3000`. */
export function serverName({ hostname, port, pathname }: URL): string {
  const host = hostname.replace(/^(www|app)\.(?=.+\.)/, '').replace(/\.[a-z]+$/, '');
  const words = `${host} ${port} ${pathname}`.toLowerCase().match(/[a-z\d]+/g) ?? ['tabwire'];
  return words.join('-').slice(0, nameLength).replace(/-$/, '');
}
