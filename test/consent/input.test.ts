import { expect, test } from 'vitest';
import { limits } from '../../src/protocol/limits.ts';
import { sharedBrowser } from '../support/browser.ts';
import { inPage, paired } from '../support/person.ts';
import { zodScript } from './zod.ts';

declare const z: any;
declare const offer: (name: string, input?: unknown, more?: object) => void;
declare const runs: string[];

const profile = sharedBrowser();

/** Runs in the page: `offer` adds a tool that returns its input. */
function offering(agent: any) {
  const runs: string[] = [];
  const offer = (name: string, input: unknown, more = {}) =>
    agent.tool({
      name,
      description: name,
      effect: 'write',
      input,
      run: (given: unknown) => runs.push(name) && given,
      ...more,
    });
  Object.assign(window, { runs, offer });
}

async function rig(tools: () => void, given = {}) {
  const { site, agent, page } = await paired(await profile(), { tools: offering, ...given });
  const logged: string[] = [];
  page.on('console', (message) => message.text().startsWith('Tabwire') && logged.push(message.text()));
  await page.evaluate(zodScript);
  await page.evaluate(tools);
  await page.evaluate(() => offer('any', { type: 'object' }));
  await expect.poll(agent.toolNames).toContain('any');
  return { site, agent, page, logged, ran: () => page.evaluate(() => runs.splice(0)) };
}

function cardTools() {
  const card = z.strictObject({
    title: z.string().min(1),
    count: z.int().min(0).optional(),
    done: z.boolean().optional(),
    suit: z.enum(['cups', 'coins']).optional(),
    at: z.strictObject({ x: z.number(), größe: z.number().optional() }).nullable().optional(),
    marks: z.array(z.object({ n: z.number() })).optional(),
  });
  offer('zod', card);
  offer('plain', z.toJSONSchema(card));
}

test('zod and plain JSON Schema name the place of each mistake, and nothing runs', async () => {
  const { agent, ran } = await rig(cardTools);
  const mistakes: [object, RegExp][] = [
    [{}, /title/],
    [{ title: 5 }, /title: .*string/],
    [{ title: '' }, /title: .*(small|short)/],
    [{ title: 'a', count: 1.5 }, /count: .*int/],
    [{ title: 'a', count: 'three' }, /count: .*(number|integer)/],
    [{ title: 'a', count: '9007199254740993' }, /count: .*string/],
    [{ title: 'a', suit: 'swords' }, /suit: .*cups.*coins/],
    [{ title: 'a', at: { x: 1, größe: 'big' } }, /at\.größe: .*number/],
    [{ title: 'a', at: '{"x": 1' }, /at: .*object/],
    [{ title: 'a', marks: [{ n: 1 }, { n: null }] }, /marks\.1\.n: .*number/],
    [{ title: 'a', titel: 'b' }, /titel/],
  ];
  for (const tool of ['zod', 'plain']) {
    for (const [args, cause] of mistakes) {
      const text = await agent.error(tool, args);
      expect.soft(text).toMatch(/^invalid-input: .*[^.]\. Nothing ran\.\nNext: /);
      expect.soft(text).toMatch(cause);
    }
  }
  const many = await agent.error('zod', { title: 'a', marks: Array(1000).fill({}) });
  expect(many).toContain('and 995 more');
  expect(await ran()).toEqual([]);
});

test('values that arrive as strings are parsed wherever the schema takes no string', async () => {
  const { agent } = await rig(cardTools);
  const meant = { title: '12', count: 3, done: false, at: { x: -1.5 }, marks: [{ n: 1 }, { n: 2 }] };
  const forms = [
    meant,
    { title: '12', count: '3', done: 'false', at: '{"x": -1.5}', marks: '[{"n": 1}, {"n": 2}]' },
    { ...meant, at: { x: '-1.5' }, marks: ['{"n": 1}', { n: '2' }] },
  ];
  for (const name of ['zod', 'plain']) {
    for (const args of forms) {
      expect(await agent.json(name, args)).toEqual(meant);
      expect(await agent.json('tool_call', { name, arguments: args })).toEqual(meant);
      expect(await agent.json('tool_call', { name, arguments: JSON.stringify(args) })).toEqual(meant);
    }
  }
});

test("a malformed schema or a failing callback is laid at the app's door, and spoils no other tool", async () => {
  const { agent, logged, ran } = await rig(() => {
    const withA = (a: unknown) => ({ type: 'object', properties: { a } });
    const fail = () => {
      throw new Error('secret cause');
    };
    offer('type', withA({ type: 'int' }));
    offer('required', withA({ type: 'string', required: true }));
    offer('pattern', withA({ type: 'string', pattern: '(' }));
    offer('shorthand', withA('string'));
    offer('reference', withA({ $ref: '#/$defs/gone' }));
    offer('refine', z.object({}).refine(fail));
    offer(
      'refine_later',
      z.object({}).refine(async () => fail()),
    );
    offer('allowed', undefined, { allowed: fail });
    offer('allowed_later', undefined, { allowed: async () => true });
    offer('describe', undefined, { effect: 'needs-click', describe: fail });
    offer('describe_later', undefined, { effect: 'needs-click', describe: async () => 'Later' });
  });
  const causes = {
    type: 'input.properties.a.type must be one of',
    required: 'input.properties.a.required must be a list',
    pattern: 'input.properties.a.pattern must be a regular expression',
    shorthand: 'input.properties.a must be a schema',
    reference: '#/$defs/gone',
    refine: 'The input schema of refine threw',
    refine_later: 'The input schema of refine_later threw',
    allowed: 'allowed() of allowed threw',
    allowed_later: 'must answer at once',
    describe: 'describe() of describe threw',
    describe_later: 'must return a string',
  };
  for (const [name, cause] of Object.entries(causes)) {
    const [text, other] = await Promise.all([
      agent.error(name, { a: 'x' }),
      agent.call('echo', { text: name }),
    ]);
    expect.soft(text).toMatch(/^tool-failed: .*nothing ran.*The app's author must mend this/);
    expect.soft(text).toContain(cause);
    expect(other).toBe(name);
    await expect.poll(() => logged.join()).toContain(cause);
  }
  expect(logged.join()).not.toContain('secret');
  expect(await ran()).toEqual([]);

  const { tools } = await agent.client.listTools();
  const published = (name: string) => tools.find((tool: any) => tool.name === name).inputSchema.properties.a;
  expect(['type', 'required', 'pattern'].map(published)).toEqual([
    {},
    { type: 'string' },
    { type: 'string' },
  ]);
});

test('arguments pass at the limits of nesting and size, and are refused past them', async () => {
  const { agent, ran } = await rig(() =>
    offer('length', { type: 'object' }, { run: ({ text }: any) => text.length }),
  );
  const nested = (depth: number): object => (depth === 1 ? {} : { a: nested(depth - 1) });
  expect(await agent.json('any', nested(limits.depth))).toEqual(nested(limits.depth));
  expect(await ran()).toEqual(['any']);
  const asText = `${'{"a":'.repeat(100_000)}1${'}'.repeat(100_000)}`;
  expect(await agent.error('any', nested(limits.depth + 1))).toMatch(/^too-large: .*Nothing ran/);
  expect(await agent.error('tool_call', { name: 'any', arguments: asText })).toMatch(
    /^(too-large|invalid-input): /,
  );

  const most = limits.lineBytes - 200;
  expect(await agent.json('length', { text: 'x'.repeat(most) })).toBe(most);
  await expect(agent.raw('any', { text: 'x'.repeat(limits.lineBytes) })).rejects.toThrow(/over \d+ bytes/);
  expect(await agent.call('echo', { text: 'still here' })).toBe('still here');
  expect(await ran()).toEqual([]);
});

test('calls reach their tools in the order sent, unless the check of one hangs', async () => {
  const { agent, page, ran } = await rig(
    () => {
      const later = () => new Promise((resolve) => Object.assign(window, { checked: () => resolve(true) }));
      offer('slow', z.object({}).refine(later, { when: () => true }));
      offer('plain', { type: 'object' });
      offer('zod', z.object({}));
      offer('bare');
    },
    { setup: 'relay' },
  );
  // The test decides when a check has taken too long.
  await page.evaluate((ms) => {
    const { setTimeout } = window;
    const due: (() => void)[] = [];
    Object.assign(window, {
      due,
      setTimeout: (action: () => void, after: number) =>
        after === ms ? -due.push(action) : setTimeout(action, after),
    });
  }, limits.returnMs);
  const order = ['plain', 'bare', 'slow', 'zod', 'bare', 'plain'];
  const calls = Promise.all(order.map((name) => agent.call(name)));
  await inPage(page, () => runs.length > 1 && 'checked' in window).toBe(true);
  await page.evaluate('checked()');
  await calls;
  expect(await ran()).toEqual(order);

  await page.evaluate('delete window.checked');
  const [hanging, behind] = [agent.call('slow'), agent.call('bare')];
  await inPage(page, () => 'checked' in window).toBe(true);
  await page.evaluate('for (const action of due.splice(0)) action()');
  await behind;
  await page.evaluate('checked()');
  await hanging;
  expect(await ran()).toEqual(['bare', 'slow']);
});
