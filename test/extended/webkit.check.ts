// WebKitGTK, through Debian's webkit2gtk-driver under Xvfb. Puppeteer cannot drive it, so this speaks WebDriver.
import { spawn } from 'node:child_process';
import { expect, onTestFinished, test } from 'vitest';
import { startAgent } from '../support/agent.ts';
import { freePorts, listens } from '../support/ports.ts';
import { startSite } from '../support/site.ts';

async function webkit() {
  const [port] = await freePorts(1);
  const driver = spawn('xvfb-run', ['-a', 'WebKitWebDriver', `--port=${port}`], {
    detached: true,
    stdio: 'ignore',
  });
  onTestFinished(() => void process.kill(-driver.pid));
  await expect.poll(() => listens(port)).toBe(true);
  async function post(path: string, body: object) {
    const response = await fetch(`http://127.0.0.1:${port}/session${path}`, {
      method: 'POST',
      body: JSON.stringify(body),
    });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error} ${value.message}`);
    return value;
  }
  const { sessionId } = await post('', { capabilities: {} });
  const command = (path: string, body = {}) => post(`/${sessionId}/${path}`, body);
  const read = (expression: string) => command('execute/sync', { script: `return ${expression}`, args: [] });
  async function use(selector: string, action: string, body = {}) {
    const find = `(document.querySelector('tabwire-ui')?.shadowRoot ?? document).querySelector('${selector}')`;
    await expect.poll(() => read(find)).toBeTruthy();
    await command(`element/${Object.values(await read(find))[0]}/${action}`, body);
  }
  return { command, read, use };
}

test.each([
  ['direct', 'plain'],
  ['relay', 'relay'],
] as const)('WebKitGTK pairs, calls and reloads on the %s path', async (path, setup) => {
  const site = await startSite({ setup });
  const [agent, { command, read, use }] = await Promise.all([startAgent(site), webkit()]);
  const text = await agent.code();
  await command('url', { url: site.url });
  await read('document.cookie = "user=ada"');
  await expect.poll(() => read('"agent" in window')).toBe(true);
  await use('#connect', 'click');
  await use('[part~=code]', 'value', { text });
  await use('[part~=approve]:enabled', 'click');
  expect(await agent.json('session_status', { wait: true })).toMatchObject({
    status: 'connected',
    tabs: [{ path }],
  });

  const long = 'héllo 🎲'.repeat(50_000);
  expect(await agent.call('echo', { text: long })).toBe(long);
  await command('refresh');
  await expect.poll(agent.tabs).toMatchObject([{ id: 't2', path }]);
  await agent.call('add', { text: 'once' });
  expect(await read('ran()')).toEqual(['add once']);
  expect(await agent.call('go', { text: '/next' })).toBe('going');
  expect(await agent.call('where')).toBe('/next');
  await agent.call('session_disconnect');
  await expect.poll(() => read('agent.state.status')).toBe('unpaired');
});
