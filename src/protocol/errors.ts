// Every error that an agent can be given: what happened, and what to do next.
import type { Failure } from './failure.ts';

export const errors = {
  'not-attached': {
    message: 'No connected tab could take this call, so nothing ran.',
    next: 'Call session_status. Ask the person to bring the tab to the front, or pair one with session_connect.',
  },
  'ambiguous-tab': {
    message: 'Several tabs offer this tool, so nothing ran.',
    next: 'Pass one of them as `tab`, or set a default with session_select_tab.',
  },
  'unknown-tool': {
    message: 'That tool is not on offer, so nothing ran.',
    next: 'Call tool_list to see what each tab offers.',
  },
  'invalid-input': {
    message: 'The arguments are not valid.',
    next: 'Correct them and call again. tool_list gives the schema.',
  },
  'human-denied': {
    message: 'The person said no.',
    next: 'Do not try again unless they ask you to.',
  },
  unanswered: {
    message: 'The person did not answer the question in the tab, so nothing ran.',
    next: 'Ask them to look at the tab, then call again.',
  },
  paused: {
    message: 'The person has paused the agent in this tab.',
    next: 'Wait until they choose Resume in the tab.',
  },
  forbidden: {
    message: 'This call is not allowed.',
    next: 'Tell the person what you wanted to do. Only they can allow it.',
  },
  'confirm-required': {
    message: 'This tool is destructive, so nothing ran.',
    next: 'If the person wants this done, call again with `confirm: true`.',
  },
  'restore-point-failed': {
    message: 'The app could not save a restore point first, so nothing ran.',
    next: 'Call again. If it fails again, tell the person.',
  },
  'page-changed': {
    message: 'The page moved on to something else while this call waited, so nothing ran.',
    next: 'Read what the page shows now, and call again if the call still makes sense.',
  },
  cancelled: {
    message: 'The call was withdrawn before it ran.',
    next: 'Call again if it is still wanted.',
  },
  'outcome-unknown': {
    message: 'The call reached the tab, but no result came back. It may have run, wholly or in part.',
    next: 'Read the current state before you try again. The call is never repeated for you.',
  },
  interrupted: {
    message: 'The tab went away before it answered. The tool only reads, so nothing changed.',
    next: 'Call session_status, then call again.',
  },
  'tool-failed': {
    message: 'The tool failed.',
    next: 'Act on its message, or tell the person.',
  },
  'too-large': {
    message: 'Something is over its size limit.',
    next: 'Ask for less at a time. Do not repeat a change that has already run.',
  },
  busy: {
    message: 'Too much is going on at once, so nothing ran.',
    next: 'Wait for earlier calls to finish, then call again.',
  },
  'file-not-allowed': {
    message: 'That file is outside the folders that the bridge may use.',
    next: 'Use an allowed folder, or ask the person to add one to the bridge command with --allow-dir.',
  },
  'file-failed': {
    message: 'The file could not be moved.',
    next: 'Mend the cause, then call again.',
  },
  'unknown-handle': {
    message: 'No call has that handle. Its result was collected already, or has expired.',
    next: 'Read the current state to learn how the call ended.',
  },
  'no-port': {
    message: 'The bridge could not use any port on 127.0.0.1.',
    next: 'Ask the person to free one of those ports. `tabwire doctor <site>` shows which are taken.',
  },
  'no-relay': {
    message: 'The bridge was started with --relay, but this site has no relay.',
    next: 'Ask the person to remove --relay from the bridge command.',
  },
  'key-missing': {
    message: 'This site needs an API key, and the bridge has none.',
    next: 'Ask the person to run `npx tabwire login <site>`, then call session_connect again.',
  },
  'key-invalid': {
    message: 'The site does not accept the API key. It is mistyped, revoked, or from another site.',
    next: 'Ask the person to run `npx tabwire login <site>` or correct TABWIRE_KEY, then call session_connect.',
  },
  'access-off': {
    message: 'AI agent access is turned off for this account.',
    next: "Ask the person to turn it on in the app's settings, then call session_connect.",
  },
  'session-ended': {
    message: 'The person ended the session, or it was silent for too long.',
    next: 'If the person wants to go on, call session_connect for a new code.',
  },
  'rate-limited': {
    message: 'This account has used up its allowance for now.',
    next: 'Wait a minute, then try again.',
  },
  'server-unreachable': {
    message: "The app's server did not give a usable answer.",
    next: 'Try again shortly. An existing pairing is kept.',
  },
} as const satisfies Record<string, { message: string; next: string }>;

export type ErrorCode = keyof typeof errors;

export const isErrorCode = (code: string): code is ErrorCode => Object.hasOwn(errors, code);

export function errorText({ code, detail }: Failure): string {
  const { message, next } = errors[code];
  return `${code}: ${message}${detail && ` ${detail}`}\nNext: ${next}`;
}

export const errorResult = (failure: Failure) => ({
  isError: true,
  content: [{ type: 'text' as const, text: errorText(failure) }],
});
