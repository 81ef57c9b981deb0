// Edits to a client's configuration that leave its comments and layout as they were.
import * as toml from '@decimalturn/toml-patch';
import * as jsonc from 'jsonc-parser';
import { messageOf } from '../../protocol/failure.ts';

export type Config = Record<string, Record<string, unknown> | undefined>;

/** One entry to set or, without `fields`, to remove. */
export interface Change {
  section: string;
  name: string;
  fields?: Record<string, unknown>;
}

export interface Format {
  /** Throws, naming the line, when the text is broken. */
  parse(text: string): unknown;
  edit(text: string, change: Change, wanted: Config): string;
}

const tomlFormat: Format = {
  parse(text) {
    try {
      return toml.parse(text);
    } catch (error) {
      // The rest of the message quotes the file, which may hold keys.
      const { line } = error as { line?: number };
      throw new Error(
        `It is not valid TOML${line ? ` at line ${line}` : ''}: ${messageOf(error).split('\n').at(-1)}.`,
      );
    }
  },
  edit: (text, _, wanted) => toml.patch(text, wanted, { inlineTableStart: 2 }),
};

const jsonOptions = { allowTrailingComma: true, allowEmptyContent: true };

const jsonFormat: Format = {
  parse(text) {
    const errors: jsonc.ParseError[] = [];
    const value: unknown = jsonc.parse(text, errors, jsonOptions);
    const [first] = errors;
    if (!first) return value === undefined ? {} : value;
    const line = text.slice(0, first.offset).split(/\r\n?|\n/).length;
    const problem = jsonc
      .printParseErrorCode(first.error)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase();
    throw new Error(`It is not valid JSON at line ${line}: ${problem}.`);
  },
  edit(text, { section, name, fields }) {
    if (!fields) return withoutProperty(text, [section, name]);
    const indent = text.match(/^[ \t]+(?=")/m)?.[0] ?? '  ';
    const formattingOptions = { insertSpaces: indent[0] === ' ', tabSize: indent.length, eol: '\n' };
    const set = (before: string, path: string[], value: unknown) =>
      // At the end, an entry would come between its neighbour and that one's trailing comment.
      jsonc.applyEdits(
        before,
        jsonc.modify(before, path, value, { formattingOptions, getInsertionIndex: () => 0 }),
      );
    if (!nodeAt(text, [section, name])) return set(text || '\n', [section, name], fields);
    return Object.entries(fields).reduce(
      (before, [key, value]) => set(before, [section, name, key], value),
      text,
    );
  },
};

function nodeAt(text: string, path: string[]): jsonc.Node | undefined {
  const root = jsonc.parseTree(text, [], jsonOptions);
  return root && jsonc.findNodeAtLocation(root, path);
}

/** The library's own removal takes the neighbours' comments along. */
function withoutProperty(text: string, path: string[]): string {
  const property = nodeAt(text, path)?.parent;
  if (!property) return text;
  const commaAfter = ({ offset, length }: jsonc.Node): jsonc.Edit | undefined => {
    const scanner = jsonc.createScanner(text, true);
    scanner.setPosition(offset + length);
    scanner.scan();
    const at = scanner.getTokenOffset();
    return text[at] === ',' ? { offset: at, length: 1, content: '' } : undefined;
  };
  const previous = property.parent?.children?.findLast(({ offset }) => offset < property.offset);
  const comma = commaAfter(property) ?? (previous && commaAfter(previous));

  const end = property.offset + property.length;
  const endsLine = /^,?[ \t]*[\r\n]/.test(text.slice(end));
  const start = endsLine ? text.slice(0, property.offset).trimEnd().length : property.offset;
  return jsonc.applyEdits(text, [
    { offset: start, length: end - start, content: '' },
    ...(comma ? [comma] : []),
  ]);
}

export const formatOf = (file: string): Format => (/\.toml$/i.test(file) ? tomlFormat : jsonFormat);
