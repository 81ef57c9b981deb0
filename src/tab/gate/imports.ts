// Builds the `File` that a tool receives, from the bridge's disk or by way of the app's server.
import type { Bytes } from '../../protocol/bytes.ts';
import { Failure } from '../../protocol/failure.ts';
import { limits } from '../../protocol/limits.ts';
import type { FileSpec } from '../../protocol/tools.ts';
import type { RunContext } from '../types.ts';

export interface FileFacts {
  name: string;
  type: string;
  /** Undefined while a download's length is unknown. */
  size: number | undefined;
}

/** Chunks move into a Blob this often, so that the browser can keep a large file out of the page's memory. */
const heldBytes = 8 * 1024 * 1024;

function accepts(accept: string, { name, type }: FileFacts): boolean {
  const [essence = ''] = type.toLowerCase().split(';');
  return accept.split(',').some((written) => {
    const rule = written.trim().toLowerCase();
    if (rule.startsWith('.')) return name.toLowerCase().endsWith(rule);
    return (
      rule === '*/*' ||
      (rule.endsWith('/*') ? essence.startsWith(rule.slice(0, -1)) : essence.trim() === rule)
    );
  });
}

/** Throws, before any byte is taken, if the tool does not want such a file. */
export function startImport(
  field: string,
  spec: FileSpec,
  facts: FileFacts,
  context: Omit<RunContext, 'afterReply'>,
) {
  const { name, type } = facts;
  const most = Math.min(spec.maxBytes ?? limits.fileBytes, limits.fileBytes);
  const checkSize = (size: number) => {
    if (size > most)
      throw new Failure('too-large', `${name} is over the ${most} bytes that ${field} takes. Nothing ran.`);
  };
  checkSize(facts.size ?? 0);
  if (spec.accept && !accepts(spec.accept, facts)) {
    throw new Failure(
      'invalid-input',
      `${field} takes ${spec.accept}, but ${name} is ${type || 'of no known type'}. Nothing ran.`,
    );
  }

  const blobs: Blob[] = [];
  const chunks: Bytes[] = [];
  let taken = 0;
  return {
    write(chunk: Uint8Array): void {
      context.signal.throwIfAborted();
      taken += chunk.length;
      checkSize(taken);
      chunks.push(chunk as Bytes);
      if (taken < (blobs.length + 1) * heldBytes) return;
      blobs.push(new Blob(chunks.splice(0)));
      context.progress(taken, facts.size, `Receiving ${name}`);
    },
    finish(): File {
      if (taken !== (facts.size ?? taken))
        throw new Failure('file-failed', `${name} changed while it was being read.`);
      if (blobs.length > 0) context.progress(taken, taken, `Received ${name}`);
      return new File([...blobs, ...chunks], name, { type });
    },
  };
}
