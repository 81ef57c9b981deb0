// JSON-RPC lines on stdin and stdout. Unlike the SDK's own transport, it answers a bad line instead of
// dropping it or closing, writes the replies of one tick together, and can splice in large values.
import { randomBytes } from 'node:crypto';
import type { Readable, Writable } from 'node:stream';
import {
  isJSONRPCRequest,
  type JSONRPCMessage,
  ProtocolErrorCode,
  type Transport,
} from '@modelcontextprotocol/server';
import { limits } from '../../protocol/limits.ts';

const newline = 0x0a;
/** Enough of each end of a bad line to hold its id, which clients write first or last. */
const edgeBytes = 200;
const idPattern =
  /^\s*\{\s*(?:"jsonrpc":\s*"2.0",\s*)?"id":\s*(\d{1,15}|"[\w-]*")|"id":\s*(\d{1,15}|"[\w-]*")\s*\}\s*$/;

/** A burst of requests goes on in parts, so that the tab works on one part while the bridge reads the next. */
const linesPerTurn = 16;

export class Stdio implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;
  onerror?: (error: Error) => void;

  readonly #input: Readable;
  readonly #output: Writable;
  #pieces: Buffer[] = [];
  #lineBytes = 0;
  #unwritten = '';
  /** Unguessable, so that no text from a tab can pass for a placeholder, and base64, so that the SDK takes it. */
  readonly #mark = randomBytes(16).toString('hex');
  readonly #placeholder = new RegExp(`${this.#mark}(\\d{4})`);
  #spliced: Buffer[] = [];

  constructor(input: Readable, output: Writable) {
    this.#input = input;
    this.#output = output;
  }

  async start(): Promise<void> {
    this.#input.on('data', (chunk: Buffer) => this.#read(chunk));
    this.#output.on('drain', () => this.#readOn());
  }

  /**
   * Returns a short string to put in a message in place of a long one. `contents` is what goes between its
   * quotes: base64 that the bridge made, or escaped text.
   * That spares the SDK from checking and escaping megabytes. Send the message within this tick.
   */
  splice(contents: Buffer): string {
    if (this.#spliced.length === 0) setImmediate(() => this.#spliced.splice(0));
    return this.#mark + String(this.#spliced.push(contents) - 1).padStart(4, '0');
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.#write(`${JSON.stringify(message)}\n`);
  }

  async close(): Promise<void> {
    this.#flush();
    await new Promise((resolve) => this.#output.write('', resolve));
    this.onclose?.();
  }

  #write(line: string): void {
    if (!this.#unwritten) process.nextTick(() => this.#flush());
    this.#unwritten += line;
  }

  #flush(): void {
    const text = this.#unwritten;
    this.#unwritten = '';
    if (this.#spliced.length === 0) {
      this.#output.write(text);
    } else {
      this.#output.cork();
      for (const [index, part] of text.split(this.#placeholder).entries()) {
        if (index % 2 === 0) this.#output.write(part);
        else this.#output.write(this.#spliced[Number(part)]);
      }
      this.#output.uncork();
    }
    if (this.#output.writableLength > limits.stdoutBytes) this.#input.pause();
  }

  #readOn(): void {
    if (this.#output.writableLength <= limits.stdoutBytes) this.#input.resume();
  }

  #read(chunk: Buffer): void {
    let start = 0;
    let lines = 0;
    for (let end = chunk.indexOf(newline); end >= 0; end = chunk.indexOf(newline, start)) {
      if (++lines > linesPerTurn) {
        this.#input.pause().unshift(chunk.subarray(start));
        setImmediate(() => this.#readOn());
        return;
      }
      const rest = chunk.subarray(start, end);
      const tooLong = this.#lineBytes + rest.length > limits.lineBytes;
      this.#take(this.#pieces.length > 0 ? Buffer.concat([...this.#pieces, rest]) : rest, tooLong);
      this.#pieces = [];
      this.#lineBytes = 0;
      start = end + 1;
    }
    if (start === chunk.length) return;
    this.#pieces.push(chunk.subarray(start));
    this.#lineBytes += chunk.length - start;
    // Of a line that is too long, only the two ends are kept.
    if (this.#lineBytes > limits.lineBytes) this.#pieces.splice(1, this.#pieces.length - 3);
  }

  #take(line: Buffer, tooLong: boolean): void {
    if (tooLong) {
      const advice = 'Send less, or pass large data as a file.';
      this.#refuse(
        line,
        ProtocolErrorCode.InvalidRequest,
        `The request is over ${limits.lineBytes} bytes. ${advice}`,
      );
      return;
    }
    // Trimming also drops the byte order mark that some Windows shells put before their first line.
    const text = line.toString().trim();
    if (!text) return;
    let message: JSONRPCMessage;
    try {
      message = JSON.parse(text);
    } catch {
      this.#refuse(
        line,
        ProtocolErrorCode.ParseError,
        'The line is not JSON. Send one JSON-RPC message on each line.',
      );
      return;
    }
    const fields = Object(message);
    const asksNoAnswer =
      fields.jsonrpc === '2.0' && (!('id' in fields) || 'result' in fields || 'error' in fields);
    if (asksNoAnswer || isJSONRPCRequest(message)) this.onmessage?.(message);
    else this.#refuse(line, ProtocolErrorCode.InvalidRequest, 'The line is not a JSON-RPC 2.0 request.');
  }

  #refuse(line: Buffer, code: number, message: string): void {
    const [, first, last] =
      idPattern.exec(`${line.subarray(0, edgeBytes)}\n${line.subarray(-edgeBytes)}`) ?? [];
    const id = (first ?? last)?.replace(/^0+(?=\d)/, '') ?? 'null';
    this.#write(`{"jsonrpc":"2.0","id":${id},"error":${JSON.stringify({ code, message })}}\n`);
  }
}
