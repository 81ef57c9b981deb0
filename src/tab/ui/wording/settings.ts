// What the settings panel says.

const count = (n: number, thing: string) => `${n} ${thing}${n === 1 ? '' : 's'}`;
const day = (time: number) => new Date(time).toLocaleDateString(undefined, { dateStyle: 'medium' });
const moment = (time: number) =>
  new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export const settingsWording = {
  settingsTitle: 'AI agents',
  settingsIntro: (app: string) => `An AI agent that you connect can use ${app} in your open tabs, as you.`,
  loading: 'Loading…',
  tryAgain: 'Try again',
  close: 'Close',
  copy: 'Copy',
  copied: 'Copied',
  copyFailed: 'Select the text and copy it yourself: the browser refused.',
  refused: (code: string) => `The server refused that (${code}). Try again in a moment.`,

  access: 'Allow AI agents to use my account',
  accessHint: (account: string) =>
    `For ${account}. Turning this off disconnects every agent. Your keys are kept.`,

  howToConnect: 'Connect an agent',
  stepLogin: 'Sign your computer in. This makes a key for it.',
  stepInstall: (app: string) => `Add ${app} to your agent’s app, then restart that app.`,
  stepPair: (app: string) => `Ask your agent to connect to ${app}, and type the code that it shows you.`,

  sessions: 'Live sessions',
  noSessions: 'No agent has a session.',
  sessionDetails: (key: string, tabs: number, calls: number, startedAt: number) =>
    `Key: ${key} · ${count(tabs, 'tab')} · ${count(calls, 'call')} · started ${moment(startedAt)}`,
  sessionAway: (seenAt: number) => `Away since ${moment(seenAt)}`,
  endSession: 'End session',

  keys: 'API keys',
  noKeys: 'You have no keys yet.',
  keyDetails: (hint: string, createdAt: number, usedAt: number | null) =>
    `Ends in ${hint} · made ${day(createdAt)} · ${usedAt ? `last used ${day(usedAt)}` : 'never used'}`,
  noScopes: 'Only tools that need no permission',
  revoke: 'Revoke',
  revokeWarning: 'Agents that use this key will be disconnected. You cannot undo this.',
  revokeConfirm: 'Revoke key',
  newKey: 'New key',
  newKeyName: 'Key name',
  newKeyNameHint: 'Such as the computer that will use it.',
  newKeyScopes: 'What it may do',
  createKey: 'Create key',
  keyShownOnce: 'Copy this key now: it is not shown again. Give it to your agent’s bridge as TABWIRE_KEY.',
  keySaved: 'Done',

  rememberedAgents: 'Remembered in this browser',
  noRememberedAgents: 'None. Each agent needs a code to connect.',
  rememberedUntil: (time: number) => `Needs no code until ${day(time)}`,
};
