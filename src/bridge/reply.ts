// What a call gives back inside the bridge, before it is put into MCP's words.
import type { ContentBlock } from '@modelcontextprotocol/server';

/** Images and audio stay out of the JavaScript heap, where large strings would cause full collections. */
export type Block =
  | Exclude<ContentBlock, { type: 'image' | 'audio' }>
  | { type: 'image' | 'audio'; mimeType: string; base64: Buffer };

export interface Reply {
  content: Block[];
  structured?: unknown;
  isError?: boolean | undefined;
}

export interface Progress {
  done: number;
  total?: number | undefined;
  note?: string | undefined;
}

/** Work under way. Whoever waits for it sets `onProgress`. */
export interface Job {
  /** Rejects with a `Failure`. */
  readonly result: Promise<Reply>;
  cancel(): void;
  onProgress?: ((progress: Progress) => void) | undefined;
}

export const jsonReply = (value: unknown): Reply => ({
  content: [{ type: 'text', text: JSON.stringify(value) }],
});

/** A job that has nothing to call off. */
export const jobOf = (result: Reply | Promise<Reply>): Job => ({
  result: Promise.resolve(result),
  cancel() {},
});
