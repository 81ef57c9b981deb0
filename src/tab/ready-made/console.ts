// Words the recorded console messages, at a cost and a length that do not grow with what was logged.
import type { ConsoleRecord } from './record.ts';

const messageLength = 1000;
/** Some clients cut a result at 10 KiB. */
const reportLength = 9000;
const deepest = 3;

function show(value: unknown, room: number, depth = 0): string {
  if (typeof value === 'string') return depth ? JSON.stringify(value.slice(0, room)) : value.slice(0, room);
  if (typeof value === 'function') return `function ${value.name}`;
  if (typeof value !== 'object' || value === null) return String(value);
  if (value instanceof Error) {
    // Only Chromium starts the stack with the message.
    const { stack = '' } = value;
    return stack.includes(value.message) && stack.startsWith(value.name) ? stack : `${value}\n${stack}`;
  }
  if (value instanceof Date || value instanceof URL || value instanceof RegExp) return String(value);
  // An element's attributes and text may be private.
  if (value instanceof Node) return `<${value.nodeName.toLowerCase()}>`;
  if (ArrayBuffer.isView(value)) return `${value.constructor.name}(${value.byteLength} bytes)`;

  const isList = Array.isArray(value) || value instanceof Set || value instanceof Map;
  let text = '';
  for (const member of isList ? value : Object.keys(value)) {
    if (text) text += ', ';
    if (text.length >= room || depth >= deepest) {
      text += '…';
      break;
    }
    // Reading the log must not run the app's getters.
    const own = isList ? { value: member } : Object.getOwnPropertyDescriptor(value, member);
    if (!isList) text += `${member}: `;
    text += own?.get ? '(getter)' : show(own?.value, Math.max(0, room - text.length), depth + 1);
  }
  return isList ? `[${text}]` : `{${text}}`;
}

function showSafely(value: unknown): string {
  try {
    return show(value, messageLength + 1);
  } catch {
    // A revoked proxy or another origin's window.
    return '(unreadable)';
  }
}

function wording(values: unknown[]): string {
  const [first, ...rest] = values;
  let text = showSafely(values.length > 0 ? first : '');
  if (typeof first === 'string') {
    text = text.replace(/%[sdifoOc]/g, (mark) => {
      if (rest.length === 0) return mark;
      const value = rest.shift();
      return mark === '%c' ? '' : showSafely(value);
    });
  }
  for (const value of rest) if (text.length <= messageLength) text += ` ${showSafely(value)}`;
  return text.length > messageLength ? `${text.slice(0, messageLength)}…` : text;
}

export function consoleReport(record: ConsoleRecord, errorsOnly: boolean): string {
  const newestFirst = (errorsOnly ? (record.error ?? []) : Object.values(record).flat()).toSorted(
    (a, b) => b.order - a.order,
  );
  const lines: string[] = [];
  let length = 0;
  for (const { at, level, values } of newestFirst) {
    const line = `${new Date(at).toISOString()} ${level}: ${wording(values).trimEnd().replaceAll('\n', '\n  ')}`;
    length += line.length + 1;
    if (length > reportLength) {
      lines.push(`Earlier messages are left out.${errorsOnly ? '' : ' Pass errorsOnly to see only errors.'}`);
      break;
    }
    lines.push(line);
  }
  return lines.reverse().join('\n') || `No ${errorsOnly ? 'errors' : 'messages'} since the page loaded.`;
}
