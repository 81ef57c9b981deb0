// A view for each state of the interface.
import type { Problem, View } from '../../src/tab/view.ts';

export const consent = {
  destructive: 'restore-point',
  readOnly: false,
  inBrowserAgents: false,
  exactCapture: false,
} as const;

export const claude = {
  session: 's1',
  name: 'Claude Code',
  path: 'direct',
  key: undefined,
  tools: { read: 2, write: 3, destructive: 1, 'needs-click': 0 },
  remembered: false,
  earlier: {},
} as const;

export const cursor = {
  ...claude,
  session: 's2',
  name: 'Cursor',
  path: 'relay',
  key: { name: 'laptop', scopes: ['Read your notes', 'Change your notes'] },
} as const;

export const unpaired: View = {
  state: { status: 'unpaired' },
  hasTools: true,
  waiting: [],
  remembered: false,
  dialog: undefined,
  invitation: undefined,
  question: undefined,
  blockedTab: false,
  activity: [],
};

export const paired = (view = {}, state = {}): View => ({
  ...unpaired,
  state: { status: 'connected', agent: claude.name, path: 'direct', paused: false, consent, ...state },
  ...view,
});

export const looking = (problem?: Problem): View => ({ ...unpaired, dialog: { step: 'looking', problem } });

export const asking = (dialog = {}): View => ({
  ...unpaired,
  dialog: {
    step: 'consent',
    agents: [claude],
    switchingFrom: undefined,
    consent,
    offers: { restorePoints: true, inBrowserAgents: true, exactCapture: true },
    direct: undefined,
    busy: false,
    problem: undefined,
    ...dialog,
  },
});

export const invited = (invitation = {}): View => ({
  ...unpaired,
  invitation: { agent: claude.name, consent, path: 'direct', busy: false, problem: undefined, ...invitation },
});

export const questioned = (question = {}): View =>
  paired({
    question: {
      id: 1,
      agent: claude.name,
      tool: 'note_delete',
      effect: 'destructive',
      summary: 'Delete the note “Book the ferry”.',
      arguments: { id: 7, reason: 'It is done' },
      queued: 2,
      ...question,
    },
  });

const call = (id: number, tool: string, input: object, state: object, caller = 'bridge') => ({
  id,
  tool,
  caller,
  arguments: JSON.stringify(input),
  startedAt: 1_800_000_000_000 + id * 4000,
  state,
});

export const activity = [
  call(1, 'note_list', {}, { is: 'ended', outcome: 'done', ms: 3 }, 'in-browser'),
  call(2, 'note_delete', { id: 7 }, { is: 'ended', outcome: 'human-denied', ms: 4200 }),
  call(
    3,
    'note_import',
    { file: { path: '~/notes.md' } },
    { is: 'running', progress: { done: 3, total: 8, message: 'Reading' } },
  ),
];

export const states: Record<string, View> = {
  link: { ...unpaired, dialog: { step: 'link' } },
  explain: { ...unpaired, dialog: { step: 'explain' } },
  looking: looking({ kind: 'no-bridge' }),
  stuck: looking({ kind: 'csp', connectSrc: 'http://127.0.0.1:47621 ws://127.0.0.1:47621' }),
  consent: asking(),
  relay: asking({ agents: [cursor], direct: { kind: 'loopback-denied' }, problem: { kind: 'wrong-code' } }),
  picking: asking({ agents: [claude, cursor], switchingFrom: 'Zed' }),
  remembered: asking({ agents: [{ ...claude, remembered: true }] }),
  invitation: invited({ path: 'relay', problem: { kind: 'too-many-tabs' } }),
  question: questioned(),
  chip: paired({ activity }),
  paused: paired({}, { paused: true, path: 'relay' }),
  reconnecting: paired({}, { status: 'reconnecting' }),
  crowded: paired({ activity, waiting: ['Cursor'], blockedTab: true, remembered: true }),
};
