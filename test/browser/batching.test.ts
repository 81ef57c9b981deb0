import { expect, test } from 'vitest';
import { sharedBrowser } from '../support/browser.ts';
import { paired } from '../support/person.ts';

const profile = sharedBrowser();

test('calls that come together are answered together, not in a frame each', async () => {
  const { agent, page } = await paired(await profile());
  await agent.call('echo', { text: 'loads the validator' });
  await page.evaluate(() => {
    const { send } = WebSocket.prototype;
    const counts = { frames: 0 };
    WebSocket.prototype.send = function (frame) {
      counts.frames++;
      send.call(this, frame);
    };
    Object.assign(window, { counts });
  });

  // While the bridge is stopped, the requests gather in its stdin.
  const texts = Array.from({ length: 32 }, (_, index) => `call ${index}`);
  agent.signal('SIGSTOP');
  const answers = Promise.all(texts.map((text) => agent.call('echo', { text })));
  await page.evaluate(() => {});
  agent.signal('SIGCONT');
  expect(await answers).toEqual(texts);

  // A heartbeat's answer or a report of the page may go out meanwhile.
  expect(await page.evaluate(() => (window as any).counts.frames)).toBeLessThan(8);
});
