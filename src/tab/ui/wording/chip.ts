// What a paired tab says: the chip, the activity list and questions.

export const chipWording = {
  chipLabel: 'AI agent',
  connected: (agent: string) => `Agent connected: ${agent}`,
  reconnecting: (agent: string) => `Reconnecting to ${agent}…`,
  announceConnected: (agent: string) => `${agent} can use this tab.`,
  announcePaused: (agent: string) => `${agent} is paused.`,
  announceWaiting: 'Another agent would like to use this tab.',
  announceBlockedTab: 'A new tab needs your click.',
  announceInvitation: (agent: string) => `${agent} could use this tab too.`,
  direct: 'Direct',
  relay: 'Relay',
  paused: 'Paused',
  pause: 'Pause',
  resume: 'Resume',
  disconnect: 'Disconnect',
  waiting: (agents: string[]) =>
    `${agents.join(', ')} ${agents.length > 1 ? 'are' : 'is'} waiting to connect.`,
  switchAgent: 'Switch',
  blockedTab: 'The browser blocked a tab that the agent tried to open.',
  openTab: 'Open tab',
  notNow: 'Not now',
  remembered: 'This browser remembers this agent.',
  forget: 'Forget',

  activity: 'Activity',
  noActivity: 'No calls yet. Each one will appear here.',
  inBrowserAgent: 'An in-browser agent',
  running: 'Running',
  /** Takes `done`, or the code of the error that the agent was given. */
  outcome: (code: string) => outcomes[code] ?? 'Failed',
  duration: (ms: number) => (ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`),

  questionTitle: (agent: string) => `${agent} asks for your approval`,
  questionInTitle: '● Approval needed:',
  questionDestructive: 'This can remove or overwrite your work.',
  questionsQueued: (count: number) => `${count} more waiting`,
  cutShort: (characters: number) => `… and ${characters} more characters`,
  allow: 'Allow',
  deny: 'Deny',

  loadFailedTitle: 'Reload this page to go on',
  loadFailed: 'Part of this page could not be loaded. The app may have been updated, or you may be offline.',
  reload: 'Reload',
  cancel: 'Cancel',
};

const outcomes: Record<string, string> = {
  done: 'Done',
  'human-denied': 'Denied',
  unanswered: 'Not answered',
  paused: 'Refused while paused',
  forbidden: 'Not allowed',
  'confirm-required': 'Not confirmed',
  'invalid-input': 'Invalid input',
  'outcome-unknown': 'Interrupted',
  cancelled: 'Cancelled',
};
