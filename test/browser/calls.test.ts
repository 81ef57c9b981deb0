import { expect, test } from 'vitest';
import { limits } from '../../src/protocol/limits.ts';
import { sharedBrowser } from '../support/browser.ts';
import { allow, connected, openDialog, openPage, paired, ran } from '../support/person.ts';
import { rawBridge } from '../support/raw-bridge.ts';
import { startSite } from '../support/site.ts';

const profile = sharedBrowser();

test.each(['legacy', 'modern'] as const)(
  'progress reaches a %s client, and its cancellation the tool',
  async (client) => {
    const { agent, page } = await paired(await profile(), {
      agent: { client },
      tools: (agent) =>
        agent.tool({
          name: 'count',
          description: 'Counts.',
          effect: 'read',
          run(_, { progress, signal }) {
            for (const done of [1, 2, 2, 3]) progress(done, 3, `step ${done}`);
            return new Promise(() => signal.addEventListener('abort', () => (document.title = 'aborted')));
          },
        }),
    });
    const heard: object[] = [];
    const control = new AbortController();
    const counting = agent.raw(
      'count',
      {},
      { signal: control.signal, onprogress: (each: object) => heard.push(each) },
    );
    await expect
      .poll(() => heard)
      .toEqual([1, 2, 3].map((progress) => ({ progress, total: 3, message: `step ${progress}` })));
    control.abort();
    await expect(counting).rejects.toThrow();
    await expect.poll(() => page.title()).toBe('aborted');
    expect(await agent.call('echo', { text: 'next' })).toBe('next');
  },
);

test('a call that outlasts a client’s patience answers with a handle, to wait on or to stop', async () => {
  const { agent, page } = await paired(await profile(), { agent: { skipsTime: true } });
  const slow = [agent.json('hold', { text: 'a' }), agent.json('hold', { text: 'b' })];
  await expect.poll(() => ran(page)).toHaveLength(2);
  await agent.skip(limits.replyMs);
  const [kept, stopped] = await Promise.all(slow);
  expect(kept).toMatchObject({ status: 'running', next: expect.stringContaining('tool_wait') });

  expect(await agent.json('tool_wait', { handle: stopped.handle, cancel: true })).toMatchObject({
    status: 'stopped',
  });
  await expect.poll(() => ran(page)).toContain('aborted b');
  const waiting = agent.call('tool_wait', { handle: kept.handle });
  await page.evaluate('release()');
  expect(await waiting).toBe('finished a');
  expect(await agent.error('tool_wait', { handle: kept.handle })).toMatch(/^unknown-handle/);
  expect(await ran(page)).toHaveLength(3);
});

test('the list changes once for each real change, and tool_list always has it', async () => {
  const { agent, page } = await paired(await profile());
  await agent.toolNames();
  const before = agent.listChanges;
  const register = (description: string) =>
    page.evaluate((description) => {
      const tool = (name: string) => ({ name, description, effect: 'read', run: () => description });
      window.removers = ['late_a', 'late_b'].map((name) => window.agent.tool(tool(name)));
    }, description);
  const listed = async () => (await agent.json('tool_list', { name: 'late' })).tools;

  await register('One.');
  await expect.poll(listed).toMatchObject([{ name: 'late_a', tabs: ['t1'] }, { name: 'late_b' }]);
  await page.evaluate('window.stale = removers');
  await register('One.');
  await page.evaluate('stale.map((remove) => remove())');
  expect(await agent.call('late_a')).toBe('One.');
  await listed();
  expect(agent.listChanges).toBe(before + 1);

  await page.evaluate('removers.map((remove) => remove())');
  await expect.poll(listed).toEqual([]);
  await expect.poll(() => agent.listChanges).toBe(before + 2);
});

test('a page may offer tools up to the limit, and calls in flight past theirs are refused at once', async () => {
  const { agent, page } = await paired(await profile());
  const refusal = await page.evaluate(() => {
    try {
      for (let n = 0; ; n++)
        window.agent.tool({ name: `tool_${n}`, description: 'x', effect: 'read', run: () => n });
    } catch (error) {
      return error.message;
    }
  });
  expect(refusal).toContain(`${limits.tools} tools`);
  await expect.poll(async () => (await agent.tabs())[0].tools.length).toBe(limits.tools);

  const held = Array.from({ length: limits.calls }, (_, n) => agent.call('hold_read', { text: `${n}` }));
  expect(await agent.error('add', { text: 'x' })).toMatch(/^busy/);
  await expect.poll(async () => (await ran(page)).length).toBe(limits.calls);
  await page.evaluate('release()');
  expect(await Promise.all(held)).toEqual(held.map((_, n) => `finished ${n}`));
  expect(await agent.call('tool_0')).toBe('0');
});

test('a client that stops reading loses nothing, and the bridge stops taking its requests', async () => {
  const site = await startSite({
    tools: (agent) => {
      window.made = 0;
      agent.tool({
        name: 'big',
        description: 'x',
        effect: 'read',
        run: () => String(++window.made).padEnd(900_000),
      });
    },
  });
  const [bridge, page] = await Promise.all([rawBridge(site), openPage(await profile(), site)]);
  await openDialog(page);
  await allow(page, JSON.parse(await bridge.call('session_connect')).code);
  await connected(page);
  await bridge.call('session_status', { wait: true });

  bridge.child.stdout.pause();
  const ids = Array.from({ length: 50 }, () => bridge.send('tools/call', { name: 'big' }));
  await expect.poll(() => page.evaluate('made')).toBe(50);
  // A bridge that is still reading drains this at once.
  const backedUp = () =>
    bridge.send('ping', { _meta: { padding: ' '.repeat(100_000) } }) && bridge.child.stdin.writableLength;
  await expect.poll(backedUp).toBeGreaterThan(2_000_000);

  bridge.child.stdout.resume();
  const texts = await Promise.all(ids.map(async (id) => (await bridge.reply(id)).result.content[0].text));
  expect(new Set(texts.map(Number)).size).toBe(50);
});
