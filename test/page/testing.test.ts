// `tabwire/testing` as an adopter runs it: the built package, in Node.
import { expect, test, vi } from 'vitest';
import { z } from 'zod';
import { createTabwire, ToolError } from '../../dist/browser/tab.js';
import { pairTestAgent } from '../../dist/browser/testing.js';

function notes(options = {}) {
  const agent = createTabwire({ app: 'Notes', ...options });
  const run = vi.fn((_input?: any, _context?: any): unknown => 'ran');
  const add = (name: string, effect: string, more = {}) =>
    agent.tool({ name, effect, description: `The ${name} tool.`, run, ...more });
  return { agent, run, add };
}

test('lists and calls tools, with input as it would travel', async () => {
  const { agent, run, add } = notes({ console: true });
  add('add', 'write', { input: z.object({ due: z.string(), done: z.boolean().default(false) }) });
  const tester = await pairTestAgent(agent, { name: 'Robot' });
  expect(agent.state).toMatchObject({ status: 'connected', agent: 'Robot' });
  expect(tester.tools().map(({ name }: any) => name)).toEqual(['add', 'console_messages']);

  const navigate = vi.fn(() => agent.openTab('/preview'));
  run.mockImplementation((input, { progress, afterReply }) => {
    progress(1, 2, 'Half');
    afterReply(navigate);
    return input;
  });
  const { text, progress } = await tester.call('add', { due: new Date(0) });
  expect(JSON.parse(text)).toEqual({ due: '1970-01-01T00:00:00.000Z', done: false });
  expect(progress).toEqual([{ done: 1, total: 2, message: 'Half' }]);
  expect(tester.openedTabs).toEqual(['/preview']);
});

test.each([
  ['invalid-input', 'write', { input: { type: 'object', required: ['text'] } }, {}],
  ['forbidden', 'write', { scope: 'write' }, { scopes: ['read'] }],
  ['forbidden', 'write', {}, { consent: { readOnly: true } }],
  ['forbidden', 'read', { allowed: () => 'Take a seat first.' }, {}],
  ['human-denied', 'destructive', {}, {}],
  ['human-denied', 'needs-click', {}, { answer: () => false }],
])('the gate refuses with %s, and nothing runs', async (code, effect, more, options) => {
  const { agent, run, add } = notes();
  add('it', effect, more);
  const tester = await pairTestAgent(agent, options);
  await expect(tester.call('it')).rejects.toMatchObject({ code, message: expect.stringContaining('Next:') });
  expect(run).not.toHaveBeenCalled();
});

test('asks the questions and saves the restore point that a real pairing would', async () => {
  const save = vi.fn();
  const { agent, add } = notes({ restorePoint: { document: () => 'list', save } });
  add('wipe', 'destructive');
  add('publish', 'needs-click', { describe: () => 'Publish the list' });
  const tester = await pairTestAgent(agent, { answer: () => true });
  await expect(tester.call('wipe')).rejects.toMatchObject({ code: 'confirm-required' });
  await tester.call('wipe', { confirm: true });
  await tester.call('wipe', { confirm: true });
  await tester.call('publish');
  expect(save).toHaveBeenCalledOnce();
  expect(tester.questions).toEqual([
    { tool: 'publish', effect: 'needs-click', summary: 'Publish the list', arguments: {} },
  ]);
});

test('files go in through their checks, and come out as they were returned', async () => {
  const { agent, run, add } = notes();
  add('copy', 'write', { files: { photo: { accept: 'image/*', maxBytes: 4 } } });
  run.mockImplementation(({ photo }) => photo);
  const tester = await pairTestAgent(agent);
  const photo = new File(['png'], 'a.png', { type: 'image/png' });
  expect((await tester.call('copy', { photo })).blob).toBe(photo);
  for (const [code, wrong] of [
    ['invalid-input', new File(['a'], 'a.txt')],
    ['invalid-input', { path: 'a.png' }],
    ['too-large', new File(['too long'], 'a.png', { type: 'image/png' })],
  ]) {
    await expect(tester.call('copy', { photo: wrong })).rejects.toMatchObject({ code });
  }
  expect(run).toHaveBeenCalledOnce();
});

test("a tool's errors and unusable results reject", async () => {
  const { agent, run, add } = notes();
  add('it', 'read');
  const tester = await pairTestAgent(agent);
  run.mockRejectedValueOnce(new ToolError('No such note.', { code: 'invalid-input' }));
  await expect(tester.call('it')).rejects.toThrow(/^invalid-input.*No such note/);
  run.mockReturnValueOnce({ isError: true, content: [{ type: 'text', text: 'Full.' }] });
  await expect(tester.call('it')).rejects.toThrow('Full.');
  run.mockReturnValueOnce(new Map([[1, 2]]));
  await expect(tester.call('it')).rejects.toMatchObject({ code: 'tool-failed' });
});

test("cancelling, the app's own Pause and Disconnect, and a second stand-in all take effect", async () => {
  const { agent, run, add } = notes();
  add('publish', 'needs-click');
  const first = await pairTestAgent(agent);
  const tester = await pairTestAgent(agent, { answer: () => new Promise(() => {}) });
  await expect(first.call('publish')).rejects.toMatchObject({ code: 'not-attached' });

  const control = new AbortController();
  const waiting = tester.call('publish', {}, control);
  await expect.poll(() => tester.questions).toHaveLength(1);
  control.abort();
  await expect(waiting).rejects.toMatchObject({ code: 'cancelled' });
  agent.pause();
  await expect(tester.call('publish')).rejects.toMatchObject({ code: 'paused' });
  agent.disconnect();
  expect(agent.state).toEqual({ status: 'unpaired' });
  await expect(tester.call('publish')).rejects.toMatchObject({ code: 'not-attached' });
  expect(run).not.toHaveBeenCalled();
});
