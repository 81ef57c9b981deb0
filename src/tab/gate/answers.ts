// Turns whatever `run` returned into content blocks, and bytes to follow them.
import { encode } from '../../protocol/bytes.ts';
import { Failure, messageOf } from '../../protocol/failure.ts';
import { limits } from '../../protocol/limits.ts';
import type { Answer } from '../link/runs.ts';
import { appFault, notLoaded, wordsOf } from './faults.ts';
import { exactJson } from './json.ts';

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

const unusable = (why: string) => appFault('A tool ran, but returned something unusable.', why);

/** Strict, because an app's own data may well have a `content` list. Throws for one that is plainly botched. */
function isMcpResult(value: unknown): value is McpResult {
  if (typeof value !== 'object' || value === null || !('content' in value)) return false;
  if (!Object.keys(value).every((key) => resultKeys.includes(key))) return false;
  const { content } = value;
  const meant = 'isError' in value || 'structuredContent' in value;
  if (Array.isArray(content) && content.every((block) => blockTypes.includes(block?.type)))
    return meant || content.length > 0;
  if (meant) throw unusable(`An MCP result's content must list blocks of type ${blockTypes.join(', ')}.`);
  return false;
}

function toJson(value: unknown): string {
  try {
    return exactJson(value);
  } catch (error) {
    throw unusable(wordsOf(error));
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
  const { fitImage } = await import('./images.ts').catch(notLoaded('The tool ran.'));
  const fitted = await fitImage(blob, imageBytes).catch((error) => {
    throw error instanceof Failure ? error : unusable(`The image could not be read: ${messageOf(error)}`);
  });
  return fromBytes('image', fitted.type, fitted.bytes);
}

function blockPart(block: Record<string, unknown>, imageBytes: number): Part | Promise<Part> {
  const { type, text, data, mimeType } = block;
  if (type === 'text' && typeof text === 'string' && text.length >= inlineText) return textPart(text);
  if (type === 'text' && typeof text !== 'string')
    throw unusable('The text of a text block must be a string.');
  if (type !== 'image' && type !== 'audio') return { inline: JSON.parse(toJson(block)) };
  if (typeof mimeType !== 'string' || !mimeType.startsWith(`${type}/`))
    throw unusable(`An ${type} block needs a mimeType that starts with ${type}/.`);
  try {
    const binary = atob(data as string);
    const bytes = new Uint8Array(binary.length);
    for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
    return blobPart(new Blob([bytes], { type: mimeType }), imageBytes);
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
      `The tool ran, but its result of ${size} bytes is over the ${budget.bytes} that --max-result leaves for it.`,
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
  const json = structuredContent === undefined ? undefined : toJson(structuredContent);
  // Some clients show the model nothing but the structured content when there is any, so beside images it goes as text.
  const structured = json === undefined || images > 0 ? undefined : JSON.parse(json);
  const hasText = content.some(({ type }) => type === 'text');
  if (json !== undefined && !(images > 0 ? content.some(({ text }) => text === json) : hasText))
    parts.push(textPart(json));
  return { ...assemble(parts, budget), structured, isError: isError === true || undefined };
}

export function answerOf(value: unknown, budget: Budget): Answer | Promise<Answer> {
  if (value instanceof Blob)
    return blobPart(value, roomForImages(budget, 0, 1)).then((part) => assemble([part], budget));
  if (isMcpResult(value)) return fromMcpResult(value, budget);
  const text = typeof value === 'string' ? value : value === undefined ? 'Done.' : toJson(value);
  return assemble([textPart(text)], budget);
}
