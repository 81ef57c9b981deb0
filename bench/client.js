// The one MCP client that every bridge is measured with: JSON-RPC lines on stdio, and nothing else.
import { spawn } from 'node:child_process';
import { once } from 'node:events';

const clientInfo = { name: 'Benchmark', version: '1.0.0' };
const modernMeta = {
  'io.modelcontextprotocol/protocolVersion': '2026-07-28',
  'io.modelcontextprotocol/clientInfo': clientInfo,
  'io.modelcontextprotocol/clientCapabilities': {},
};

export class Client {
  #child;
  #modern;
  #waiting = new Map();
  #lastId = 0;
  #unwritten = '';
  #pieces = [];
  #stderr = '';
  listChanges = 0;

  /** Starts a Node script. With `modern`, it speaks the protocol of 2026-07-28. */
  constructor(args, { env, modern = false } = {}) {
    this.#modern = modern;
    this.#child = spawn(process.execPath, args, { env: { PATH: process.env.PATH, ...env } });
    this.#child.stdout.on('data', (chunk) => this.#read(chunk));
    this.#child.stderr.on('data', (chunk) => {
      this.#stderr = (this.#stderr + chunk).slice(-2000);
    });
    this.#child.stdin.on('error', () => {});
    this.#child.on('close', () => {
      for (const { reject } of this.#waiting.values()) reject(new Error(`The bridge ended. ${this.#stderr}`));
    });
  }

  get pid() {
    return this.#child.pid;
  }

  /** Opens the conversation, and returns the first tool list. */
  async open() {
    if (this.#modern) {
      await this.request('server/discover');
    } else {
      await this.request('initialize', { protocolVersion: '2025-11-25', capabilities: {}, clientInfo });
      this.#write({ jsonrpc: '2.0', method: 'notifications/initialized' });
    }
    return this.tools();
  }

  request(method, params = {}) {
    const id = ++this.#lastId;
    this.#write({
      jsonrpc: '2.0',
      id,
      method,
      params: this.#modern ? { ...params, _meta: modernMeta } : params,
    });
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
  }

  async tools() {
    return (await this.request('tools/list')).tools;
  }

  /** The first block of a tool's result. Rejects on an error. */
  async block(name, args = {}) {
    const { content, isError } = await this.request('tools/call', { name, arguments: args });
    if (isError) throw new Error(`${name} failed: ${content[0]?.text}`);
    return content[0];
  }

  async text(name, args) {
    return (await this.block(name, args)).text;
  }

  async kill(signal = 'SIGKILL') {
    if (this.#child.kill(signal)) await once(this.#child, 'exit');
  }

  /** The requests of one tick share a write, so that the client is not what limits a fast bridge. */
  #write(message) {
    if (!this.#unwritten) {
      process.nextTick(() => {
        this.#child.stdin.write(this.#unwritten);
        this.#unwritten = '';
      });
    }
    this.#unwritten += `${JSON.stringify(message)}\n`;
  }

  #read(chunk) {
    const end = chunk.lastIndexOf('\n');
    if (end < 0) return void this.#pieces.push(chunk);
    const lines = Buffer.concat([...this.#pieces, chunk.subarray(0, end)]).toString();
    this.#pieces = [chunk.subarray(end + 1)];
    for (const line of lines.split('\n')) this.#take(JSON.parse(line));
  }

  #take({ id, method, result, error }) {
    if (method === 'notifications/tools/list_changed') this.listChanges++;
    const waiter = this.#waiting.get(id);
    this.#waiting.delete(id);
    if (error) waiter?.reject(new Error(error.message));
    else waiter?.resolve(result);
  }
}
