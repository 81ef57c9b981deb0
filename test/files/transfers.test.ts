// Exports, large files, and transfers that are cut short.
import { execFileSync } from 'node:child_process';
import { appendFileSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { sharedBrowser } from '../support/browser.ts';
import { connected } from '../support/person.ts';
import { scratch } from '../support/scratch.ts';
import { hashOfFile, withFiles, writeNoise } from './app.ts';

const profile = sharedBrowser();
const source = { file: { path: 'in.bin' } };

describe.each([
  ['direct', 'plain'],
  ['relay', 'relay'],
] as const)('on the %s path', (path, setup) => {
  async function withNoise(megabytes: number) {
    const rig = await withFiles(await profile(), {}, { setup });
    const hash = await writeNoise(join(rig.folder, 'in.bin'), megabytes);
    /** Starts an export, and resolves when part of it is on disk. */
    async function stalled(request = {}) {
      let onprogress!: () => void;
      const underWay = new Promise<void>((resolve) => {
        onprogress = resolve;
      });
      const result = rig.agent.raw('give', { stall: true }, { ...request, onprogress });
      const text = result.then(({ content }) => content[0].text, String);
      await underWay;
      expect(rig.listing()).toEqual([expect.stringMatching(/^\.tabwire-.*\.part$/), 'in.bin']);
      return { text };
    }
    return { ...rig, hash, stalled, leftNothing: () => expect.poll(rig.listing).toEqual(['in.bin']) };
  }

  test('200 MB go in and come out with the same hash, with progress both ways', async () => {
    const { agent, hash } = await withNoise(200);
    expect(await agent.tabs()).toMatchObject([{ path }]);
    async function moved(tool: string, args: object) {
      const reports: any[] = [];
      let text = await agent.call(tool, args, { onprogress: (report: object) => reports.push(report) });
      while (JSON.parse(text).handle)
        text = await agent.call('tool_wait', { handle: JSON.parse(text).handle });
      expect(reports[0]).toMatchObject({ total: 200e6, message: expect.stringContaining('in.bin') });
      expect(reports.length).toBeLessThan(100);
      return JSON.parse(text);
    }
    expect(await moved('keep', source)).toMatchObject({ size: 200e6, hash });
    const { saved, bytes } = await moved('give', {});
    expect([bytes, await hashOfFile(saved)]).toEqual([200e6, hash]);
  }, 240_000);

  test('an export takes a bare name in the allowed folder, and overwrites nothing', async () => {
    const outside = join(scratch({ 'kept.txt': 'theirs' }), 'kept.txt');
    const { agent, folder, listing } = await withFiles(await profile(), { 'a.txt': 'mine' }, { setup });
    symlinkSync(outside, join(folder, 'link.txt'));
    const names = {
      'a.txt': 'a (2).txt',
      'link.txt': 'link (2).txt',
      '../Café menu.txt': 'Café menu.txt',
      [outside]: 'kept.txt',
      '.profile': 'profile',
      '': 'export',
    };
    for (const [name, bare] of Object.entries(names)) {
      const saved = join(folder, bare);
      expect(await agent.json('give', { name, text: name })).toEqual({
        saved,
        bytes: Buffer.byteLength(name),
        type: 'text/plain',
      });
      expect(readFileSync(saved, 'utf8')).toBe(name);
    }
    expect(listing()).toEqual(['a.txt', 'link.txt', ...Object.values(names)].sort());
    expect([join(folder, 'a.txt'), outside].map((file) => readFileSync(file, 'utf8'))).toEqual([
      'mine',
      'theirs',
    ]);
    const together = await Promise.all(
      ['1', '2', '3'].map((text) => agent.json('give', { name: 'same', text })),
    );
    expect(together.map(({ saved }) => readFileSync(saved, 'utf8'))).toEqual(['1', '2', '3']);
  });

  test('an export that is cancelled, fails or loses its page leaves no file', async () => {
    const { agent, page, stalled, leftNothing } = await withNoise(20);
    await agent.call('keep', source);

    const control = new AbortController();
    await stalled({ signal: control.signal });
    control.abort();
    await agent.call('where');
    await page.evaluate('app.goOn()');
    await leftNothing();

    const unreadable = await stalled();
    await page.evaluate('app.fail(new Error())');
    expect(await unreadable.text).toMatch(/^file-failed: .*The tool ran/);
    await leftNothing();

    const reloaded = await stalled();
    await page.reload();
    expect(await reloaded.text).toMatch(/^outcome-unknown: /);
    await leftNothing();

    await connected(page);
    await agent.call('keep', source);
    const disconnected = await stalled();
    await page.evaluate('agent.disconnect()');
    expect(await disconnected.text).toMatch(/^outcome-unknown: /);
    await leftNothing();
  });

  test('a transfer whose link drops starts over, and its tool runs once', async () => {
    const { agent, page, hash, stalled, listing, runs } = await withNoise(20);
    await page.evaluate('app.onBlob = (count) => count === 1 && app.dropLink(); 0');
    expect(await agent.json('keep', source)).toMatchObject({ hash });
    expect(await page.evaluate('app.blobs')).toBeGreaterThan(2);

    const { text } = await stalled();
    await page.evaluate('app.dropLink(); app.goOn()');
    expect(await hashOfFile(JSON.parse(await text).saved)).toBe(hash);
    expect(listing()).toEqual(['in (2).bin', 'in.bin']);
    expect(await runs()).toBe(2);
  });

  test('a pause lets an export finish, since its tool has run', async () => {
    const { agent, page, hash, stalled } = await withNoise(20);
    await agent.call('keep', source);
    const { text } = await stalled();
    await page.evaluate('agent.pause(); app.goOn()');
    expect(await hashOfFile(JSON.parse(await text).saved)).toBe(hash);
  });

  test('a file that changes during its import runs nothing', async () => {
    const { agent, page, folder, runs } = await withNoise(20);
    // A dialog holds the page, and with it the transfer.
    await page.evaluate('app.onBlob = (count) => count === 1 && alert(); 0');
    page.once('dialog', (dialog) => {
      appendFileSync(join(folder, 'in.bin'), 'more');
      void dialog.accept();
    });
    expect(await agent.error('keep', source)).toMatch(/^file-failed: .*changed.*The tool did not run/);
    expect(await runs()).toBe(0);
  });

  test('a bridge that is stopped during an export leaves no file', async () => {
    const { agent, stalled, leftNothing } = await withNoise(20);
    await agent.call('keep', source);
    await stalled();
    agent.signal('SIGTERM');
    await leftNothing();
  });

  test.runIf(process.platform === 'linux')(
    'an export with no room on the disk says so, and leaves no file',
    async () => {
      const { agent, leftNothing } = await withNoise(5);
      await agent.call('keep', source);
      execFileSync('prlimit', ['--pid', String(agent.pid), '--fsize=1000000']);
      expect(await agent.error('give')).toMatch(/^file-failed: .*The tool ran.*file too large/);
      await leftNothing();
      expect(await agent.json('give', { name: 'small.txt', text: 'fits' })).toMatchObject({ bytes: 4 });
    },
  );
});
