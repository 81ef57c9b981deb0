// Turns whatever `run` returned into content blocks, and bytes to follow them.
import { encode } from '../../protocol/bytes.ts';
import { Failure, messageOf } from '../../protocol/failure.ts';
import { limits } from '../../protocol/limits.ts';
import type { Answer } from '../link/runs.ts';

export interface Budget {
  /** For the encoded reply. */
  bytes: number;
  /** For one image, before base64. */
  imageBytes: number;
}

type Attached = Omit<NonNullable<Answer['attachments']>[number], 'at'>;
type Part = { inline: unknown } | Attached;

/** Longer text goes as a stream, which small calls can overtake and which is not escaped twice. */
const inlineText = 16 * 1024;
/** Room in the budget for the JSON around each block, and for the line that names the tab. */
const overheadBytes = 2048;

const blockTypes = ['text', 'image', 'audio', 'resource', 'resource_link'];
const resultKeys = ['content', 'structuredContent', 'isError', '_meta'];

interface McpResult {
  content: Record<string, unknown>[];
  structuredContent?: unknown;
  isError?: unknown;
}

/** Strict, because an app's own data may well have a `content` list. */
function isMcpResult(value: unknown): value is McpResult {
  const { content } = Object(value);
  return (
    Array.isArray(content) &&
    content.every((block) => blockTypes.includes(block?.type)) &&
    Object.keys(Object(value)).every((key) => resultKeys.includes(key))
  );
}

const unusable = (why: string) =>
  new Failure('tool-failed', `It ran, but returned something unusable. ${why}`);

function toJson(value: unknown): string {
  try {
    const json: string | undefined = JSON.stringify(value);
    if (json === undefined) throw new Error(`A ${typeof value} is not JSON.`);
    // A Map, a Set, a Promise or an element would pass silently as {}.
    if (json.includes('{}')) {
      JSON.stringify(value, (_key, each) => {
        const kind =
          typeof each === 'object' && each ? Object.prototype.toString.call(each).slice(8, -1) : 'Object';
        if (kind !== 'Object' && kind !== 'Array') throw new Error(`A ${kind} is not JSON.`);
        return each;
      });
    }
    return json;
  } catch (error) {
    throw unusable(messageOf(error));
  }
}

const fromBytes = (as: Attached['as'], type: string, bytes: Uint8Array): Attached => ({
  as,
  type,
  size: bytes.length,
  read: () => [bytes],
});

const textPart = (text: string): Part =>
  text.length < inlineText
    ? { inline: { type: 'text', text } }
    : fromBytes('text', 'text/plain', encode(text));

async function* slices(blob: Blob): AsyncGenerator<Uint8Array> {
  const step = 16 * limits.chunkBytes;
  const read = (at: number) => blob.slice(at, at + step).arrayBuffer();
  // Reading one slice ahead keeps the channel busy.
  let next = read(0);
  for (let at = step; at < blob.size + step; at += step) {
    const slice = await next;
    next = read(at);
    next.catch(() => {});
    yield new Uint8Array(slice);
  }
}

async function blobPart(blob: Blob, imageBytes: number): Promise<Part> {
  const { type, size } = blob;
  if (blob instanceof File) return { as: 'file', name: blob.name, type, size, read: () => slices(blob) };
  if (type.startsWith('image/svg')) return textPart(await blob.text());
  if (type.startsWith('audio/')) return { as: 'audio', type, size, read: () => slices(blob) };
  if (!type.startsWith('image/'))
    throw unusable('A Blob must have an image or audio type. To export it, return a File.');
  const { fitImage } = await import('./images.ts');
  const fitted = await fitImage(blob, imageBytes).catch((error) => {
    throw error instanceof Failure ? error : unusable(`The image could not be read: ${messageOf(error)}`);
  });
  return fromBytes('image', fitted.type, fitted.bytes);
}

function blockPart(block: Record<string, unknown>, imageBytes: number): Part | Promise<Part> {
  const { type, text, data, mimeType } = block;
  if (type === 'text' && typeof text === 'string' && text.length >= inlineText) return textPart(text);
  if (type !== 'image' && type !== 'audio') return { inline: block };
  try {
    const binary = atob(data as string);
    const bytes = new Uint8Array(binary.length);
    for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
    return blobPart(new Blob([bytes], { type: String(mimeType) }), imageBytes);
  } catch {
    throw unusable(`The data of an ${type} block must be base64.`);
  }
}

function assemble(parts: Part[], budget: Budget): Answer {
  const answer: Answer = { content: parts.map((part) => ('inline' in part ? part.inline : null)) };
  const attachments = parts.flatMap((part, at) => ('inline' in part ? [] : { ...part, at }));
  if (attachments.length === 0) return answer;
  const size = attachments.reduce((sum, { as, size }) => sum + (as === 'file' ? 0 : size), 0);
  if (size > budget.bytes) {
    throw new Failure(
      'too-large',
      `The tool ran, but its result of ${size} bytes is over the limit of ${budget.bytes}.`,
    );
  }
  return { ...answer, attachments };
}

/** Base64 makes four bytes of three. */
const roomForImages = ({ bytes, imageBytes }: Budget, otherBytes: number, images: number) =>
  Math.min(imageBytes, Math.floor(((bytes - otherBytes - overheadBytes) * 3) / 4 / images));

async function fromMcpResult(
  { content, structuredContent, isError }: McpResult,
  budget: Budget,
): Promise<Answer> {
  const images = content.filter(({ type }) => type === 'image').length;
  const others = images > 0 ? encode(toJson(content.filter(({ type }) => type !== 'image'))).length : 0;
  const room = roomForImages(budget, others, images);
  const parts = await Promise.all(content.map(async (block) => blockPart(block, room)));
  if (structuredContent !== undefined && parts.every((_, at) => content[at]?.type !== 'text')) {
    parts.push(textPart(toJson(structuredContent)));
  }
  // Some clients show the model nothing but the structured content when there is any.
  const structured = images > 0 ? undefined : structuredContent;
  return { ...assemble(parts, budget), structured, isError: isError === true || undefined };
}

export function answerOf(value: unknown, budget: Budget): Answer | Promise<Answer> {
  if (value instanceof Blob)
    return blobPart(value, roomForImages(budget, 0, 1)).then((part) => assemble([part], budget));
  if (isMcpResult(value)) return fromMcpResult(value, budget);
  const text = typeof value === 'string' ? value : value === undefined ? 'Done.' : toJson(value);
  return assemble([textPart(text)], budget);
}
