import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startAgent } from '../support/agent.ts';
import { sharedBrowser } from '../support/browser.ts';
import { allow, openDialog, openPage } from '../support/person.ts';
import { lacks } from '../support/services.ts';
import { deploy } from './deployment.ts';

const profile = sharedBrowser();
const marker = 'xXmarkerOfContentXx';

/** The text as it is, and as it would look in hex or at each offset in base64. */
function formsOf(text: string): string[] {
  const inBase64 = ['', ' ', '  '].map((lead) => btoa(lead + text).slice(4, -4));
  return [text, Buffer.from(text).toString('hex'), ...inBase64];
}

function tools(agent) {
  const text = 'xXmarkerOfContentXx';
  document.title = text;
  agent.tool({
    name: `tool_${text}`,
    effect: 'read',
    description: text,
    run(_, { progress }) {
      progress(1, 2, text);
      throw new Error(text);
    },
  });
}

/** Sends the marker in every part of a conversation, and gives what the server's side has seen of anything. */
async function converse(setup: 'accounts' | 'relay', count: 1 | 2) {
  const { site, redis, nodes, traffic } = await deploy(count, { setup, tools });
  const published: Buffer[] = [];
  if (redis) {
    const listener = new Redis(redis.url);
    onTestFinished(() => listener.disconnect());
    await listener.on('pmessageBuffer', (_, channel, data) => published.push(channel, data)).psubscribe('*');
  }
  const { key } = await site.key();
  const agent = await startAgent(site, { key });
  const page = await openPage(await profile(), site, `/#${marker}`);
  const code = await agent.code();
  await openDialog(page);
  await allow(page, code);
  await agent.json('session_status', { wait: true });

  const bytes = () => Buffer.concat(traffic).length;
  const [before, long] = [bytes(), marker.repeat(20_000)];
  expect(await agent.call('echo', { text: marker })).toBe(marker);
  expect(await agent.call('echo', { text: long })).toBe(long);
  expect(await agent.error(`tool_${marker}`)).toContain(marker);
  const carried = (bytes() - before) / long.length;
  // This sends a heartbeat.
  await agent.code();
  await agent.call('session_disconnect');
  await expect.poll(() => nodes[0].output).toContain('session-ended');

  const files = readdirSync(site.home).filter((name) => name.startsWith('server.sqlite'));
  const seen = {
    sockets: Buffer.concat(traffic),
    redis: Buffer.concat(published),
    database: Buffer.concat(files.map((name) => readFileSync(join(site.home, name)))),
    logs: Buffer.from(nodes.map(({ output }) => output).join()),
  };
  const places = (text: string) =>
    Object.keys(seen).filter((place) => formsOf(text).some((form) => seen[place].includes(form)));
  return { key, code, carried, seen, places };
}

test('on the direct path, calls do not reach the server at all', async () => {
  const { carried, places } = await converse('accounts', 1);
  expect(carried).toBeLessThan(0.1);
  expect(places(marker)).toEqual([]);
  expect(places('"calls":3')).toEqual(['sockets']);
});

describe.skipIf(lacks('redis'))('across two relay nodes', () => {
  test('no content and no code is in the sockets, Redis, the database or the logs', async () => {
    const { key, code, carried, seen, places } = await converse('relay', 2);
    // The search would find what is there: each call passed both ways, and names are not secret.
    expect(carried).toBeGreaterThan(4);
    expect(seen.redis.length).toBeGreaterThan(20_000 * marker.length);
    expect(places('Test Agent')).toEqual(['sockets', 'redis', 'database']);

    expect(places(marker)).toEqual([]);
    for (const form of [code, code.replace('-', '')]) {
      expect(Object.values(seen).filter((bytes) => bytes.includes(form))).toEqual([]);
    }
    expect(places(key)).toEqual(['sockets']);
  });
});
