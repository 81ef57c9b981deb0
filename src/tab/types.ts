// The public face of the tab library.
import type { Path } from '../protocol/messages.ts';
import type { Effect, FileSpecs, InputSchema, StandardSchema, ToolSpec } from '../protocol/tools.ts';
import type { Strings } from './ui/strings.ts';

type Fields<Input> = [Input] extends [StandardSchema<infer Output>] ? Output : Record<string, unknown>;

type FileFields<Files extends FileSpecs, Value> = {
  [Name in keyof Files]: Files[Name] extends { optional: true } ? Value | undefined : Value;
};

/** A file argument as the agent wrote it. */
export type FileReference = { path: string } | { url: string };

export interface RunContext {
  /** Aborts when the agent cancels, or the person pauses or disconnects. */
  signal: AbortSignal;
  progress(done: number, total?: number, message?: string): void;
  /** Runs once the answer has reached the agent. Navigate here, or the answer may be lost. */
  afterReply(action: () => unknown): void;
}

export interface Tool<Input extends InputSchema = InputSchema, Files extends FileSpecs = FileSpecs>
  extends ToolSpec<Input, Files> {
  /** Whether the person may do this here and now. Anything but `true` refuses; a string says why. */
  allowed?(): boolean | string;
  /** What the call would do, in the person's words, for the question that they are asked. */
  describe?(input: Fields<Input> & FileFields<Files, FileReference>): string;
  /** Returns text, a `File` to export, an image `Blob`, an MCP result, or any other JSON value. */
  run(input: Fields<Input> & FileFields<Files, File>, context: RunContext): unknown;
}

export type NoFiles = Record<never, never>;

export interface RestorePoints {
  /** The id of what the page is editing now. */
  document(): string;
  /** Saves a restore point for that document, at most once for each `key`. */
  save(name: string, options: { key: string }): unknown;
}

export interface TabwireOptions {
  /** The app's name, as the person knows it. */
  app: string;
  /** The path at which `tabwire/server` is mounted, such as `/tabwire`. */
  server?: string;
  /** Without a server: who is signed in, or `null`. A pairing ends when the answer changes. */
  account?(): string | null | undefined;
  /** Where to look for bridges. Name the same ports in the manifest. */
  ports?: number[];
  restorePoint?: RestorePoints;
  /** Adds `screenshot_viewport`. A function supplies the picture in place of the built-in renderer. */
  screenshot?: boolean | (() => Blob | Promise<Blob>);
  /** Adds `screenshot_panel`, for these elements by name: a CSS selector or a function each. */
  panels?: Record<string, string | (() => Element | null)>;
  /** Adds `console_messages`, which reports the page's recent console messages and errors. */
  console?: boolean;
  /** With accounts, the scope that the three ready-made tools above need. */
  readScope?: string;
  /** The app's own line in the consent dialog. */
  notice?: string;
  /** Replacements for the interface's wording. */
  strings?: Partial<Strings>;
}

/** What the person chose when they connected the agent. */
export interface Consent {
  destructive: 'restore-point' | 'ask';
  readOnly: boolean;
  inBrowserAgents: boolean;
  exactCapture: boolean;
}

export type TabwireState =
  | { status: 'unpaired' }
  | { status: 'connected' | 'reconnecting'; agent: string; path: Path; paused: boolean; consent: Consent };

export interface Tabwire {
  /** Offers a tool, replacing any of that name. Returns a function that withdraws it. */
  tool<Input extends InputSchema, const Files extends FileSpecs = NoFiles>(
    tool: Tool<Input, Files>,
  ): () => void;
  /** Offers the page's WebMCP tools too, now and as they change. Returns a function that stops. */
  adoptModelContext(options?: { effects?: Record<string, Effect> }): () => void;
  openDialog(): void;
  /** With accounts: shows the access switch, keys and live sessions, in a dialog or inside an element. */
  openSettings(options?: { within?: HTMLElement }): () => void;
  /** Opens a page of this origin that joins the pairing by itself. If `blocked`, the person gets a button. */
  openTab(url: string): 'opened' | 'blocked';
  pause(): void;
  resume(): void;
  /** Ends this tab's session, for all of its tabs. In an unpaired tab, ends each session of this browser. */
  disconnect(): void;
  /** A snapshot: a new object after each change. */
  readonly state: TabwireState;
  subscribe(listener: (state: TabwireState) => void): () => void;
}
