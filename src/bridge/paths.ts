// Paths and file names as people, agents and pages write them. Nothing here touches the disk.
import { homedir } from 'node:os';
import path, { type PlatformPath } from 'node:path';
import { fileURLToPath } from 'node:url';
import { unquote } from './site.ts';

/** Expands `~` and `file:`. MCP clients start the bridge without a shell, so nobody else has. */
function expand(text: string, platform: PlatformPath): string {
  if (/^file:/i.test(text)) {
    try {
      // In a pasted path, these two are part of the name.
      return fileURLToPath(text.replace(/[#?]/g, encodeURIComponent), { windows: platform.sep === '\\' });
    } catch {
      return text;
    }
  }
  return text.replace(/^(~|\$HOME|%USERPROFILE%)(?=$|[/\\])/, homedir);
}

export const absolutePath = (text: string, base = '.'): string =>
  path.resolve(base, expand(unquote(text), path));

/** What a written path may mean, the most literal reading first. */
export function readings(text: string, platform: PlatformPath = path): string[] {
  const written = expand(unquote(text), platform);
  // On Windows: paths from Git Bash and WSL. Elsewhere: a shell's escapes, and Windows paths under WSL.
  const foreign =
    platform.sep === '\\'
      ? [written.replace(/^(?:\/mnt)?\/([a-z])\//i, '$1:/')]
      : [
          written.replace(/\\(?=\W)/g, ''),
          written
            .replaceAll('\\', '/')
            .replace(/^\/?([a-z]):\//i, (_, drive) => `/mnt/${drive.toLowerCase()}/`),
        ];
  const accents = (form: string) => [form, form.normalize('NFC'), form.normalize('NFD')];
  // macOS puts a narrow space before AM and PM in a screenshot's name, and everyone types a plain one.
  const screenshot = written.replace(/(?<=\d) (?=[AP]M\b)/, '\u202f');
  return [...new Set([written, text, ...foreign, screenshot].flatMap(accents))];
}

/** Compares whole segments, so that `/art-private` is not within `/art`. */
export function isWithin(folder: string, file: string, platform: PlatformPath = path): boolean {
  const way = platform.relative(folder, file);
  return way.split(platform.sep)[0] !== '..' && !platform.isAbsolute(way);
}

/** A name that is harmless on every platform: no folder, leading dot, device name or hidden character. */
export function bareName(name: string): string {
  const last = name.slice(Math.max(name.lastIndexOf('/'), name.lastIndexOf('\\')) + 1);
  const cleaned = last.replace(/[\p{Cc}\p{Cs}\p{Bidi_Control}<>:"|?*]/gu, '_').replace(/^[\s.-]+/, '');
  const extension = cleaned.match(/\.\w{1,16}$/)?.[0] ?? '';
  // File systems stop at 255 bytes, and a number may yet be added.
  const { read } = new TextEncoder().encodeInto(
    cleaned.slice(0, cleaned.length - extension.length),
    new Uint8Array(200),
  );
  const bare = (cleaned.slice(0, read) + extension).replace(/[\s.]+$/, '') || 'export';
  return /^(con|conin\$|conout\$|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³])\s*(\.|$)/i.test(bare) ? `_${bare}` : bare;
}
