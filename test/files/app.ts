// A page that takes files in and gives them out, and a bridge that may use one folder.
import { createCipheriv, createHash } from 'node:crypto';
import { createReadStream, createWriteStream, readdirSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import type { BrowserContext } from 'puppeteer-core';
import { paired } from '../support/person.ts';
import { scratch } from '../support/scratch.ts';

/** Runs in the page. */
function fileTools(agent: any) {
  const app: any = { runs: 0, blobs: 0, onBlob() {}, sockets: [] };
  Object.assign(window, { app });
  // A transfer cannot be held from outside, so tests act when the page first puts its bytes away.
  window.Blob = new Proxy(Blob, {
    construct(target, parts) {
      app.onBlob(++app.blobs);
      return Reflect.construct(target, parts);
    },
  });
  window.WebSocket = new Proxy(WebSocket, {
    construct(target, parts) {
      app.sockets.push(Reflect.construct(target, parts));
      return app.sockets.at(-1);
    },
  });
  app.dropLink = () => {
    for (const socket of app.sockets.splice(0)) socket.close();
  };
  /** The kept file, whose reading stops after 8 MB until `app.goOn` or `app.fail` is called. */
  app.stalling = () => {
    const file = new File([app.kept], app.kept.name);
    const going = new Promise((goOn, fail) => Object.assign(app, { goOn, fail }));
    going.catch(() => {});
    const slice = (from: number, to: number) => ({
      arrayBuffer: async () =>
        (from > 8e6 ? going : Promise.resolve()).then(() => app.kept.slice(from, to).arrayBuffer()),
    });
    return Object.assign(file, { slice });
  };

  const tool = (name: string, rest: object) =>
    agent.tool({ name, description: name, effect: 'write', ...rest });
  async function keep({ file, ...rest }: any) {
    app.runs++;
    app.kept = file;
    if (!file) return { none: true };
    const digest = await crypto.subtle.digest('SHA-256', await file.arrayBuffer());
    const hash = [...new Uint8Array(digest)].map((byte) => byte.toString(16).padStart(2, '0')).join('');
    return { name: file.name, type: file.type, size: file.size, hash, ...rest };
  }
  tool('keep', { files: { file: {} }, run: keep });
  tool('keep_picture', { files: { file: { accept: 'image/*, .PDF', maxBytes: 1000 } }, run: keep });
  tool('keep_asking', { effect: 'needs-click', files: { file: {} }, run: keep });
  tool('keep_maybe', {
    input: {
      type: 'object',
      properties: { other: { default: { path: 'a.txt' } }, count: { type: 'number' } },
    },
    files: { file: { optional: true } },
    run: keep,
  });
  tool('join', {
    files: { first: {}, second: {} },
    run: async ({ first, second }: any) => (await first.text()) + (await second.text()),
  });
  tool('give', {
    input: { type: 'object' },
    run({ name, text, stall }: any) {
      app.runs++;
      return stall
        ? app.stalling()
        : name === undefined
          ? app.kept
          : new File([text], name, { type: 'text/plain' });
    },
  });
}

export async function withFiles(
  context: BrowserContext,
  files: Parameters<typeof scratch>[0] = {},
  given: Parameters<typeof paired>[1] = {},
) {
  const folder = scratch(files);
  const rig = await paired(context, {
    tools: fileTools,
    ...given,
    agent: { args: ['--allow-dir', folder], ...given.agent },
  });
  return {
    ...rig,
    folder,
    listing: () => readdirSync(folder).sort(),
    runs: () => rig.page.evaluate('app.runs'),
  };
}

export const hashOf = (content: string | Uint8Array) => createHash('sha256').update(content).digest('hex');

export async function hashOfFile(path: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path)) hash.update(chunk);
  return hash.digest('hex');
}

/** Writes bytes that never repeat, so that a lost or swapped chunk changes the hash. Returns that hash. */
export async function writeNoise(path: string, megabytes: number): Promise<string> {
  const noise = createCipheriv('aes-128-ctr', Buffer.alloc(16), Buffer.alloc(16));
  await pipeline(Array(megabytes).fill(Buffer.alloc(1e6)), noise, createWriteStream(path));
  return hashOfFile(path);
}
