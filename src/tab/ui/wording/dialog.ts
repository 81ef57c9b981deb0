// What the connect dialog and the invitation say.

const tools = (count: number) => (count === 1 ? '1 tool' : `${count} tools`);

export const dialogWording = {
  dialogTitle: 'Connect an AI agent?',
  switchTitle: (from: string, to: string | undefined) =>
    `Switch this tab from ${from} to ${to ?? 'another agent'}?`,
  continue: 'Continue',
  link: (app: string) =>
    `A link asked to connect an AI agent to ${app}. Continue only if you asked your own agent to connect just now.`,
  explain: (app: string) =>
    `Next, ${app} looks for your agent on this computer. Your browser may ask whether it can reach other apps on this device or your local network. Allow that to connect directly.`,
  looking: 'Looking for your agent…',

  pickAgent: 'Which agent is yours?',
  pickFirst: 'Choose an agent first.',
  wants: (app: string) => `wants to use ${app} as you`,
  keyName: (name: string) => `Key: ${name}`,
  willBeAllowed: 'It will be able to',
  canRead: (count: number) => `Read what is here (${tools(count)})`,
  canWrite: (count: number) => `Make changes (${tools(count)})`,
  canDestroy: (count: number) => `Delete or overwrite (${tools(count)})`,
  canAsk: (count: number) => `Ask you to approve other actions (${tools(count)})`,
  noTools: 'Use the tools of pages that you open. This page has none for it.',
  keyAllows: (scopes: string[]) => `Its key allows: ${scopes.join('; ')}`,
  viaRelay: (app: string) => `Traffic will take the ${app} relay, encrypted from this tab to your agent.`,

  codeLabel: 'Pairing code from your agent',
  codeHint: 'Only type a code that your own agent showed you.',
  codeLookalike: (character: string) =>
    `Codes never contain ${character}: 0, 1, I, L and O are left out because they look alike. Check the code again.`,
  codeForeign: (character: string) => `Codes hold only letters and digits. Remove “${character}”.`,
  codeLength: 'A code has six characters, like K7P-4QX.',
  noCodeNeeded: 'This browser remembers this agent, so it needs no code.',

  destructiveEdits: 'Destructive edits',
  restorePointFirst: 'Allow, with a restore point first',
  askEachTime: 'Ask me each time',
  readOnly: 'Read only: let it look, but change nothing',
  inBrowserAgents: 'Also allow in-browser AI agents (WebMCP)',
  exactCapture: 'Allow exact panel capture',
  remember: 'Remember this agent',
  rememberHint: (days: number) => `For ${days} days, it connects here with one click and no code.`,
  connecting: 'Connecting…',

  invitationTitle: (agent: string) => `Connect this tab to ${agent}?`,
  invitation: 'It is connected to another of your tabs. Here it will have these options:',
  invitationReadOnly: 'Read only',
  invitationNoInBrowserAgents: 'No in-browser agents',
  invitationNoExactCapture: 'No exact panel capture',
  connect: 'Connect',
};
