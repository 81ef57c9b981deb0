// Turns a tab's result into a reply: checks its blocks, gathers its bytes, and saves its files.
import { isCallToolResult } from '@modelcontextprotocol/server';
import { type Channel, StreamLost } from '../../protocol/channel.ts';
import { tooDeep } from '../../protocol/depth.ts';
import { asFailure, Failure } from '../../protocol/failure.ts';
import { limits } from '../../protocol/limits.ts';
import type { Attachment, Tagged, ToBridge, ToTab } from '../../protocol/messages.ts';
import type { Folders } from '../folders.ts';
import type { Block, Progress, Reply } from '../reply.ts';

type Result = Tagged<ToBridge, 'result'>;

export interface Collection {
  channel: Channel<ToTab>;
  folders: Pick<Folders, 'createExport'>;
  budget: number;
  /** False once the call is cancelled. */
  wanted(): boolean;
  progress(progress: Progress): void;
}

/** Where an attachment's bytes go. Nothing is final until `finish`. */
interface Destination {
  write(chunk: Uint8Array): unknown;
  finish(): Block | Promise<Block>;
  abort(): unknown;
}

/** An export reports its progress once for each of these. */
const progressBytes = 4 * 1024 * 1024;

function checked(block: unknown, at: number): Block {
  const { type, text } = Object(block);
  if (type === 'text' && typeof text === 'string' && Object.keys(Object(block)).length === 2)
    return { type, text };
  // Images and audio must come as attachments, which the tab has fitted to the limits.
  if (!tooDeep(block) && isCallToolResult({ content: [block] }) && type !== 'image' && type !== 'audio')
    return block as Block;
  throw new Failure(
    'tool-failed',
    `It ran, but block ${at + 1} of its result is not as MCP defines it. The app's author must mend this.`,
  );
}

export function plainReply({ content, structured, isError }: Result, attached?: Map<number, Block>): Reply {
  if (content.length > limits.resultBlocks) {
    throw new Failure('too-large', `The tool ran, but its result has over ${limits.resultBlocks} blocks.`);
  }
  if (tooDeep(structured))
    throw new Failure('too-large', `The tool ran, but its result nests over ${limits.depth} deep.`);
  return {
    content: content.map((block, at) => attached?.get(at) ?? checked(block, at)),
    structured,
    isError,
  };
}

function asText(): Destination {
  const chunks: Uint8Array[] = [];
  return {
    write: (chunk) => chunks.push(chunk),
    finish: () => ({ type: 'text', text: Buffer.concat(chunks).toString() }),
    abort() {},
  };
}

/** Encodes each chunk while the next is on its way. Bytes short of a group of three wait for that one. */
function asBase64({ type: mimeType, size }: Attachment, type: 'image' | 'audio'): Destination {
  const base64 = Buffer.allocUnsafe(4 * Math.ceil(size / 3));
  let at = 0;
  let rest: Buffer = Buffer.alloc(0);
  const append = (bytes: Buffer) => {
    at += base64.write(bytes.toString('base64'), at, 'latin1');
  };
  return {
    write(chunk) {
      const bytes =
        rest.length > 0
          ? Buffer.concat([rest, chunk])
          : Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
      const whole = bytes.length - (bytes.length % 3);
      append(bytes.subarray(0, whole));
      rest = bytes.subarray(whole);
    },
    finish() {
      append(rest);
      return { type, mimeType, base64 };
    },
    abort() {},
  };
}

function onDisk({ name = '', size, type }: Attachment, { folders, progress }: Collection): Destination {
  const opening = folders.createExport(name);
  opening.catch(() => {});
  let done = 0;
  let reported = 0;
  return {
    async write(chunk) {
      await (await opening).write(chunk);
      done += chunk.length;
      if (done - reported < progressBytes) return;
      reported = done;
      progress({ done, total: size, note: `Saving ${name}` });
    },
    async finish() {
      const saved = await (await opening).finish();
      return { type: 'text', text: JSON.stringify({ saved, bytes: size, type }) };
    },
    abort: () => opening.then((file) => file.abort()).catch(() => {}),
  };
}

async function pourInto(
  destination: Destination,
  { stream, size }: Attachment,
  { channel, wanted }: Collection,
) {
  const wrongSize = () => new Failure('tool-failed', 'Its result was not of the size that it announced.');
  let taken = 0;
  await channel.collect(stream, (chunk) => {
    taken += chunk.length;
    if (taken > size) throw wrongSize();
    if (!wanted()) throw new Failure('cancelled');
    return destination.write(chunk);
  });
  if (taken < size) throw wrongSize();
}

/** Call it while handling the result's message. Rejects with `StreamLost` or a `Failure`. */
export async function collectReply(
  result: Result,
  attachments: Attachment[],
  collection: Collection,
): Promise<Reply> {
  const held = attachments.reduce((sum, { as, size }) => sum + (as === 'file' ? 0 : size), 0);
  const over =
    (held > collection.budget && '--max-result') ||
    (attachments.some(({ size }) => size > limits.fileBytes) &&
      `the ${limits.fileBytes} bytes that a file may have`) ||
    (attachments.length > limits.resultBlocks && `${limits.resultBlocks} blocks`);
  if (over) throw new Failure('too-large', `The tool ran, but its result is over ${over}.`);
  const parts = attachments.map((attachment) => {
    const { as } = attachment;
    const destination =
      as === 'file' ? onDisk(attachment, collection) : as === 'text' ? asText() : asBase64(attachment, as);
    return { attachment, destination };
  });
  try {
    await Promise.all(
      parts.map(({ destination, attachment }) => pourInto(destination, attachment, collection)),
    );
    if (!collection.wanted()) throw new Failure('cancelled');
    const attached = new Map<number, Block>();
    for (const { attachment, destination } of parts) attached.set(attachment.at, await destination.finish());
    return plainReply(result, attached);
  } catch (error) {
    for (const { attachment } of parts) collection.channel.refuse(attachment.stream, error);
    await Promise.all(parts.map(({ destination }) => destination.abort()));
    const { code, detail } = asFailure(error, 'file-failed');
    const why = `The tool ran, but its result could not be kept. ${detail}`;
    throw error instanceof StreamLost ? new StreamLost(why) : new Failure(code, why);
  }
}
