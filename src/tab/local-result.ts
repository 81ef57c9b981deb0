// A tool's answer as a whole MCP result, for callers in the page, which have no bridge to assemble one.
import { decode } from '../protocol/bytes.ts';
import { Failure } from '../protocol/failure.ts';
import { limits } from '../protocol/limits.ts';
import { base64 } from './base64.ts';
import { answerOf } from './gate/answers.ts';

export interface LocalResult {
  content: Record<string, unknown>[];
  structuredContent?: unknown;
  isError?: boolean;
}

export async function localResult(returned: unknown): Promise<LocalResult> {
  const budget = { bytes: limits.resultBytes, imageBytes: limits.resultBytes };
  const answer = await answerOf(returned, budget);
  const content = answer.content as LocalResult['content'];
  for (const { at, as, type, name, size, read } of answer.attachments ?? []) {
    if (as === 'file') {
      throw new Failure('file-failed', `The tool ran, but only an agent with a bridge can save ${name}.`);
    }
    const bytes = new Uint8Array(size);
    let filled = 0;
    for await (const chunk of read()) {
      bytes.set(chunk, filled);
      filled += chunk.length;
    }
    content[at] =
      as === 'text' ? { type: as, text: decode(bytes) } : { type: as, mimeType: type, data: base64(bytes) };
  }
  return {
    content,
    ...(answer.structured !== undefined && { structuredContent: answer.structured }),
    ...(answer.isError && { isError: true }),
  };
}
