// The MCP project's own judge. It speaks only HTTP, so an adapter passes its requests to a bridge's stdin.
import { execFile } from 'node:child_process';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { sharedBrowser } from '../support/browser.ts';
import { allow, openDialog, openPage } from '../support/person.ts';
import { rawBridge } from '../support/raw-bridge.ts';
import { listening, scratch } from '../support/scratch.ts';
import { startSite } from '../support/site.ts';

const judge = '@modelcontextprotocol/conformance@0.2.0-alpha.12';
const calls = [
  'simple-text',
  'image',
  'audio',
  'embedded-resource',
  'mixed-content',
  'error',
  'with-progress',
];
const scenarios = ['tools-list', ...calls.map((name) => `tools-call-${name}`)];
const profile = sharedBrowser();

const tools = (agent) => {
  const canvas = Object.assign(document.createElement('canvas'), { width: 1, height: 1 });
  const image = { type: 'image', mimeType: 'image/png', data: canvas.toDataURL().split(',')[1] };
  const resource = {
    type: 'resource',
    resource: { uri: 'test://note', mimeType: 'text/plain', text: 'A note.' },
  };
  const runs = {
    test_simple_text: () => 'Some text.',
    test_image_content: () => new Promise((resolve) => canvas.toBlob(resolve)),
    test_audio_content: () => ({ content: [{ type: 'audio', mimeType: 'audio/wav', data: btoa('RIFF') }] }),
    test_embedded_resource: () => ({ content: [resource] }),
    test_multiple_content_types: () => ({
      content: [{ type: 'text', text: 'Three kinds:' }, image, resource],
    }),
    test_error_handling: () => Promise.reject(new Error('This tool always fails.')),
    async test_tool_with_progress(_, { progress }) {
      for (const done of [0, 50, 100])
        await new Promise((resolve) => setTimeout(resolve, 50, progress(done, 100)));
      return 'Done.';
    },
  };
  for (const [name, run] of Object.entries(runs))
    agent.tool({ name, description: name, effect: 'read', run });
};

function adapter(bridge) {
  return createServer(async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(405).end();
    const { id, method, params } = await json(request);
    if (id === undefined) return response.writeHead(202).end();
    const from = bridge.messages.length;
    const reply = await bridge.ask(method, params);
    const progress = bridge.messages.slice(from).filter((each) => each.method === 'notifications/progress');
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end([...progress, { ...reply, id }].map((each) => `data: ${JSON.stringify(each)}\n\n`).join(''));
  });
}

test.each([
  ['legacy', '2025-11-25', ['server-initialize', 'ping', ...scenarios]],
  ['modern', '2026-07-28', scenarios],
])('a paired %s bridge passes the tool scenarios of %s', async (generation, version, names) => {
  const site = await startSite({ tools });
  const [bridge, page] = await Promise.all([rawBridge(site, generation), openPage(await profile(), site)]);
  await openDialog(page);
  await allow(page, JSON.parse(await bridge.call('session_connect')).code);
  await bridge.call('session_status', { wait: true });
  const url = `http://127.0.0.1:${await listening(adapter(bridge))}/mcp`;

  for (const name of names) {
    const flags = ['server', '--url', url, '--spec-version', version, '--scenario', name];
    const { stdout } = await promisify(execFile)('npx', ['-y', judge, ...flags], { cwd: scratch() }).catch(
      (error) => error,
    );
    expect.soft(stdout, name).toMatch(/Passed: ([1-9]\d*)\/\1, 0 failed/);
  }
});
