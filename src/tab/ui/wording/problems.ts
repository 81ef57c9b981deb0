// Why a connection cannot be made, and what to do next.

export const problemWording = {
  'no-bridge': (app: string) =>
    `No bridge answered yet. Ask your agent to connect to ${app}, and this dialog moves on by itself.\n\nIf your agent does not know ${app}, run “npx tabwire install” with this site’s address. If it uses a key, that must be one of this account’s.`,
  'permission-pending': () =>
    'Your browser may be asking about access to this device or your local network. Look near the address bar, and allow it.',
  'loopback-denied': () =>
    'This browser denies this site access to apps on your device. To connect directly, allow local network access in the site settings, beside the address bar.',
  'loopback-blocked': () =>
    'This browser does not let pages reach apps on your device. To connect directly, use Chrome, Edge or Firefox.',
  'relay-off': () =>
    'This browser cannot reach your agent directly, and the agent keeps off the relay. Allow local network access for this site, or start its bridge without --no-relay.',
  'insecure-page': () => 'This page is not secure, so it cannot encrypt a connection. Open it over https.',
  'signed-out': (app: string) => `You are signed out. Sign in to ${app}, then try again.`,
  'access-off': (app: string) =>
    `Agent access is off for your account. Turn it on in the settings of ${app}.`,
  'other-account': () =>
    'The agent’s key belongs to another account, or has been revoked. Sign in to that account here, or run “tabwire login” again from this one.',
  'no-key': (app: string) =>
    `The agent has no key for ${app}. Run “tabwire login” with this site’s address, then ask it to connect again.`,
  'no-server': (app: string) =>
    `The agent uses an account, but this page is not set up for accounts. Try another page, or ask the makers of ${app} to set the “server” option.`,
  'server-down': (app: string) =>
    `The server of ${app} did not answer. Check your connection, then try again.`,
  'bridge-too-old': () =>
    'The agent’s bridge is too old for this page. Update the tabwire package that it runs, then restart the agent.',
  'bridge-too-new': (app: string) =>
    `The agent’s bridge is newer than this page. Reload the page. If that does not help, use an older tabwire until ${app} is updated.`,
  'wrong-code': () => 'That code does not match. Check it against what your agent shows, and try again.',
  'code-expired': () => 'That code has expired or been used up. Ask your agent for a new one.',
  'too-many-tabs': () => 'The agent has too many tabs connected. Close some, then try again.',
  'agent-gone': () => 'The agent no longer answers this browser. Ask it to connect again, for a new code.',
  csp: (app: string, connectSrc: string) =>
    `This page’s Content-Security-Policy blocks the connection. Ask the makers of ${app} to add this to connect-src: ${connectSrc}`,
};
