// Puts a reply into MCP's words, within the size that the client can take.
import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/server';
import { Failure } from '../../protocol/failure.ts';
import type { Block, Reply } from '../reply.ts';
import type { Stdio } from './stdio.ts';

/** Room for the JSON-RPC envelope around a result. */
export const envelopeBytes = 512;
/** From here on, a value is encoded once and spliced in. */
const spliceFrom = 16 * 1024;

export function encodeReply(reply: Reply, maxResult: number, stdio: Stdio): CallToolResult {
  let size = envelopeBytes;
  const splice = (contents: Buffer) => {
    size += contents.length;
    return stdio.splice(contents);
  };
  const encode = (block: Block): ContentBlock => {
    if ('base64' in block) {
      const { type, mimeType, base64 } = block;
      return { type, mimeType, data: base64.length < spliceFrom ? base64.toString() : splice(base64) };
    }
    if (block.type !== 'text' || block.text.length < spliceFrom) return block;
    return { ...block, text: splice(Buffer.from(JSON.stringify(block.text)).subarray(1, -1)) };
  };

  const result: CallToolResult = { content: reply.content.map(encode) };
  if (reply.structured !== undefined) result.structuredContent = reply.structured;
  if (reply.isError) result.isError = true;
  size += Buffer.byteLength(JSON.stringify(result));
  if (size <= maxResult) return result;
  throw new Failure(
    'too-large',
    `The tool ran, but its reply of ${size} bytes is over --max-result (${maxResult}).`,
  );
}
