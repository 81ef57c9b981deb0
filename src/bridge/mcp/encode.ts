// Puts a reply into MCP's words, within the size that the client can take.
import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/server';
import { Failure } from '../../protocol/failure.ts';
import type { Block, Reply } from '../reply.ts';
import type { Stdio } from './stdio.ts';

/** Room for the JSON-RPC envelope around a result. */
export const envelopeBytes = 512;
/** From here on, a value is encoded once and spliced in. */
const spliceFrom = 16 * 1024;

function base64Json(bytes: Buffer): Buffer {
  const base64 = bytes.toString('base64');
  const json = Buffer.allocUnsafe(base64.length + 2);
  json.write('"');
  json.write(base64, 1, 'latin1');
  json.write('"', base64.length + 1);
  return json;
}

export function encodeReply(reply: Reply, maxResult: number, stdio: Stdio): CallToolResult {
  let size = envelopeBytes;
  const splice = (json: Buffer) => {
    size += json.length;
    return stdio.splice(json);
  };
  const encode = (block: Block): ContentBlock => {
    if ('bytes' in block) {
      const data =
        block.bytes.length < spliceFrom ? block.bytes.toString('base64') : splice(base64Json(block.bytes));
      return { type: block.type, mimeType: block.mimeType, data };
    }
    if (block.type !== 'text' || block.text.length < spliceFrom) return block;
    return { ...block, text: splice(Buffer.from(JSON.stringify(block.text))) };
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
