import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { computer, repository } from './command.ts';

const site = 'localhost:1';

test.each([
  [[], /missing required argument 'site'/],
  [['instal'], /not a web address/],
  [['http://notes.example'], /must start with https/],
  [[site, '--origin', '*.notes.example'], /--origin.*one exact host/],
  [[site, '--allow-dir', '~/gone'], /--allow-dir.*no folder at .*gone/],
  [[site, '--allow-dir', ''], /--allow-dir.*Name a folder/],
  [[site, '--port', '80a'], /--port.*from 1 to 65535/],
  [[site, '--max-result', '10000000'], /--max-result.*to 9437184/],
  [[site, '--relay', '--no-relay'], /one of --relay and --no-relay/],
  [[site, '--no-relay', '--relay'], /one of --relay and --no-relay/],
  [[site, '--relay', '--port', '5000'], /leave out --port/],
  [[site, '--alow-dir', '.'], /Did you mean --allow-dir/],
  [['install', site], /Name a client with --client: claude-code/],
  [['install', site, '--client', 'emacs'], /Choose one of claude-code/],
  [['install', site, '--client', 'zed', '--name', 'my_notes'], /letters, digits and hyphens/],
  [['install', site, '--client', 'zed', '--relay', '--port', '5000'], /leave out --port/],
  [['bundle', site, '--allow-dir', '.'], /unknown option '--allow-dir'/],
])('%j is refused on stderr', async (args, reason) => {
  expect(await computer().run(args)).toEqual({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(reason),
  });
});

test("--version gives the package's", async () => {
  const { version } = JSON.parse(readFileSync(join(repository, 'package.json'), 'utf8'));
  expect((await computer().run(['--version'])).stdout.trim()).toBe(version);
});
