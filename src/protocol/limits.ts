// Every size, count and duration that Tabwire enforces. The reference page is made from these comments.

const KiB = 1024;
const MiB = 1024 * KiB;
const second = 1000;
const minute = 60 * second;
const day = 24 * 60 * minute;

export const limits = {
  // Pairing
  /** How long a pairing code works. */
  codeMs: 5 * minute,
  /** Wrong tries that end a code. */
  codeTries: 5,
  /** Time for a socket or pipe to finish its handshake. */
  handshakeMs: 10 * second,
  /** One handshake or switchboard message. */
  controlBytes: 64 * KiB,
  /** How long a tab that a tool opened may take to join. */
  handOffMs: 2 * minute,
  /** How long a tab keeps its grants without reaching its bridge. */
  grantMs: day,
  /** How long "Remember this agent" lasts. */
  rememberMs: 30 * day,
  /** Browsers that may remember one agent for one site. */
  remembered: 16,

  // Switchboards
  /** File or message data in one record. */
  chunkBytes: 192 * KiB,
  /** One frame through a hub or relay. */
  frameBytes: 256 * KiB,
  /** File and image data under way on one pipe. */
  windowBytes: 1.5 * MiB,
  /** Data that a hub or relay queues for one slow reader. */
  queueBytes: 16 * MiB,
  /** Pipes that one tab may hold open on one hub or relay. */
  pipesPerTab: 4,
  /** Pipes to one bridge. */
  pipesPerBridge: 256,
  /** Sockets that one hub holds. */
  hubSockets: 1024,
  /** Those of them that have yet to finish a handshake. The oldest makes way for a new one. */
  hubStrangers: 256,
  /** Sessions that a tab is shown at once. */
  offers: 32,

  // Sessions
  /** Tabs in one session. */
  tabs: 128,
  /** Tools in one tab or manifest. */
  tools: 1000,
  /** One tool's definition, as JSON. */
  toolBytes: 64 * KiB,
  /** A site's manifest. */
  manifestBytes: 4 * MiB,
  /** Time between heartbeats. */
  heartbeatMs: 30 * second,
  /** Time for a page to answer a heartbeat. */
  answerMs: 10 * second,
  /** How long a call waits for a tab that is away. */
  returnMs: 5 * second,
  /** How long a tab may be away before it is dropped from the list. It can still rejoin. */
  awayMs: 30 * second,
  /** Age at which a tab asks its server again for the account and scopes. */
  accountMs: 10 * second,

  // Calls
  /** Calls in flight in one session. */
  calls: 1024,
  /** One request line from an MCP client. */
  lineBytes: 10 * MiB,
  /** Nesting of arguments and schemas. */
  depth: 64,
  /** The messages that a tab or bridge sends in one go. */
  messageBytes: 32 * MiB,
  /** An encoded reply, unless `--max-result` says otherwise. */
  resultBytes: 1_000_000,
  /** The least that `--max-result` may be. */
  minResultBytes: 1000,
  /** The most that `--max-result` may be. */
  maxResultBytes: 9 * MiB,
  /** Blocks in one result. */
  resultBlocks: 256,
  /** Replies that wait for an MCP client to read them, before the bridge stops reading requests. */
  stdoutBytes: 32 * MiB,
  /** Time after which a running call answers with a handle for `tool_wait`. */
  replyMs: 45 * second,
  /** How long a finished call's handle keeps its result. */
  handleMs: 30 * minute,
  /** How long a question to the person stands. */
  questionMs: 2 * minute,
  /** Questions that may queue in one tab. */
  questions: 32,

  // Files and images
  /** One imported or exported file. */
  fileBytes: 1024 * MiB,
  /** Characters in a path that an agent writes. */
  pathLength: 4096,
  /** Age at which a killed bridge's unfinished export is removed. */
  draftMs: 60 * minute,
  /** The longer side of an image in a result. */
  imagePixels: 1568,
  /** An image in a result on the relay path. */
  relayImageBytes: 400_000,

  // Server
  /** The body of one request to the server. */
  requestBytes: 16 * KiB,
  /** Time for the server, or the app behind `tabwire serve`, to answer. */
  requestMs: 10 * second,
  /** Silence after which a session shows as away. */
  sessionAwayMs: 75 * second,
  /** Silence after which a session is removed. */
  sessionMs: day,
  /** How long `tabwire login` waits for approval. */
  loginMs: 10 * minute,
  /** Time between the polls of `tabwire login`. */
  loginPollMs: second,
  /** Time for `tabwire login` to collect an approval. */
  approvalMs: 6 * second,
  /** One file imported from a URL, after decompression. */
  importBytes: 256 * MiB,
  /** Time to download it. */
  importMs: 2 * minute,
  /** Redirects on the way to it. */
  importRedirects: 5,
  /** Time between a relay's beats. A socket that is silent from one to the next is dropped. */
  relayBeatMs: 15 * second,
  /** Time within which a relay notices a revocation made by another process. */
  relayReviewMs: 4 * second,
  /** Age at which a relay checks a tab's sign-in again. */
  relaySignInMs: minute,
  /** The least that one frame counts for against `relayBytesPerSecond`. */
  relayFrameCostBytes: 2 * KiB,
  /** Data that a relay node queues for all of one account's slow readers. */
  relayQueueBytes: 64 * MiB,
  /** Time between the beats that relay nodes send each other. */
  nodeBeatMs: second,
  /** Missed beats after which a relay node counts as dead. */
  nodeBeats: 4,
} as const;

/** What one account may use, unless the server's `quotas` option says otherwise. */
export const defaultQuotas = {
  // Default quotas of an account
  /** API keys. */
  keys: 100,
  /** Sessions. At the limit, a new one replaces the one that has been away longest. */
  sessions: 64,
  /** Sessions started in a minute. */
  sessionsPerMinute: 120,
  /** Heartbeats in a minute. */
  heartbeatsPerMinute: 600,
  /** Keys created and logins approved in a minute. */
  keysPerMinute: 30,
  /** URL imports in a minute. */
  importsPerMinute: 30,
  /** Sockets opened to the relay in a minute. */
  dialsPerMinute: 1200,
  /** Tabs on one relay node. */
  relayTabs: 256,
  /** Data that one relay node reads in a second. Past it, reading waits. */
  relayBytesPerSecond: 128 * MiB,
};

export const defaultPorts = [47621, 47622, 47623, 47624, 47625];
