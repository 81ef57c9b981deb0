import { expect, test } from 'vitest';
import { limits } from '../../src/protocol/limits.ts';
import { sharedBrowser } from '../support/browser.ts';
import { paired } from '../support/person.ts';

const profile = sharedBrowser();

/** Runs in the page. */
function giving(agent: any, { ToolError }: any) {
  const nested = (depth: number): object => (depth === 1 ? {} : { a: nested(depth - 1) });
  const picture = () => {
    const canvas = new OffscreenCanvas(4, 4);
    canvas.getContext('2d');
    return canvas.convertToBlob();
  };
  Object.assign(window, { ToolError, nested, picture });
  agent.tool({ name: 'give', description: 'Gives.', effect: 'write', run: () => (window as any).give() });
}

/** Returns a function that has the tool run this code, while another call is under way. */
async function giver(args: string[] = []) {
  const { agent, page } = await paired(await profile(), { tools: giving, agent: { args } });
  return async (code: string) => {
    await page.evaluate(`window.give = async () => { ${code} }; 0`);
    const [result, other] = await Promise.all([agent.raw('give'), agent.call('echo', { text: 'other' })]);
    expect(other).toBe('other');
    return result;
  };
}

const text = (words: string) => ({ type: 'text', text: words });
const png = { type: 'image', mimeType: 'image/png', data: expect.stringMatching(/^iVBOR/) };

test('each kind of value becomes the right content', async () => {
  const give = await giver();
  const link = { type: 'resource_link', uri: 'notes://1', name: 'Note' };
  const resource = { type: 'resource', resource: { uri: 'notes://1', text: 'milk' } };
  const audio = { type: 'audio', mimeType: 'audio/wav', data: 'AAEC' };
  const base64 = 'new Uint8Array(await (await picture()).arrayBuffer()).toBase64()';
  const kinds: [string, object[], object?][] = [
    ['"héllo 🎲"', [text('héllo 🎲')]],
    ['""', [text('')]],
    ['"\\"é🎲\\n".repeat(50_000)', [text('"é🎲\n'.repeat(50_000))]],
    ['undefined', [text('Done.')]],
    ['null', [text('null')]],
    ['0', [text('0')]],
    ['false', [text('false')]],
    ['[1, {}, { a: undefined, on: new Date(0) }]', [text('[1,{},{"on":"1970-01-01T00:00:00.000Z"}]')]],
    ['new (class Note { text = "milk"; shout() {} })()', [text('{"text":"milk"}')]],
    ['({ content: "milk" })', [text('{"content":"milk"}')]],
    ['({ content: [] })', [text('{"content":[]}')]],
    ['({ id: 1, content: [{ type: "text" }] })', [text('{"id":1,"content":[{"type":"text"}]}')]],
    ['picture()', [png]],
    ['new Blob([Uint8Array.of(0, 1, 2)], { type: "audio/wav" })', [audio]],
    ['new Blob(["<svg/>"], { type: "image/svg+xml" })', [text('<svg/>')]],
    [JSON.stringify({ content: [text('a'), link, resource, audio] }), [text('a'), link, resource, audio]],
    [JSON.stringify({ content: [text('No.')], isError: true }), [text('No.')], { isError: true }],
    ['({ content: [], structuredContent: { n: 1 } })', [text('{"n":1}')], { structuredContent: { n: 1 } }],
    [
      `({ content: [{ type: "text", text: "a" }, { type: "image", mimeType: "image/png", data: ${base64} }], structuredContent: { n: 1 } })`,
      [text('a'), png, text('{"n":1}')],
    ],
  ];
  for (const [value, content, more] of kinds)
    expect.soft(await give(`return ${value}`), value).toEqual({ content, ...more });
});

test('a value that cannot be sent truthfully is named, and the agent learns that the tool ran', async () => {
  const give = await giver();
  const mcp = (block: string) => `return { content: [${block}] }`;
  const causes = {
    'const a = {}; a.self = a; return a': 'circular',
    'return { id: 1n }': 'BigInt',
    'return () => {}': 'A function is not JSON',
    'return { rows: [{ open() {} }] }': 'A function at rows.0.open',
    'return Symbol()': 'A symbol',
    'return NaN': 'NaN is not JSON',
    'return { mean: [1, 1 / 0] }': 'Infinity at mean.1',
    'return { tags: new Set([1]) }': 'Set at tags',
    'return Uint8Array.of(1)': 'Uint8Array',
    'return { later: Promise.resolve() }': 'Promise at later',
    'return [new File([], "a.txt")]': 'File at 0',
    'return document.body': 'HTMLBodyElement',
    'return { get a() { throw new Error("No getter.") } }': 'No getter.',
    'return { get content() { throw new Error("No content.") } }': 'No content.',
    'return new Blob(["a"])': 'To export it, return a File',
    'return new Blob(["a"], { type: "image/png" })': 'image could not be read',
    'return { content: "Oops", isError: true }': 'must list blocks',
    'return { content: [{ type: "txt" }], isError: false }': 'must list blocks',
    'return { content: [{ type: "text", text: "a" }], structuredContent: { m: new Map() } }': 'Map at m',
    [mcp('{ type: "text", text: 5 }')]: 'must be a string',
    [mcp('{ type: "image", data: "AAEC" }')]: 'needs a mimeType',
    [mcp('{ type: "image", mimeType: "image/png", data: "data:image/png;base64,AAEC" }')]: 'must be base64',
    [mcp('{ type: "text", text: "a" }, { type: "resource" }')]: 'block 2',
  };
  for (const [code, cause] of Object.entries(causes)) {
    const { isError, content } = await give(code);
    expect
      .soft([isError, content[0].text], code)
      .toEqual([true, expect.stringMatching(/^tool-failed: .*(It|tool) ran, but/)]);
    expect.soft(content[0].text, code).toContain(cause);
  }
});

test('whatever a tool throws reaches the agent as words', async () => {
  const give = await giver();
  const thrown = {
    'new ToolError("No such note.")': /^tool-failed: The tool failed\. No such note\.\nNext: /,
    'new ToolError("Use an id.", { code: "invalid-input" })': /^invalid-input: .* Use an id\./,
    'new ToolError("Locked.", { code: "forbidden" })': /^forbidden: .* Locked\./,
    'new TypeError("x is undefined")': /^tool-failed: .* x is undefined\nNext: /,
    'new DOMException("Full.", "QuotaExceededError")': /^tool-failed: .* Full\./,
    '"a string"': /^tool-failed: .* a string/,
    '{ message: "Row is locked." }': /^tool-failed: .* Row is locked\./,
    '{ status: 409 }': /^tool-failed: .*"status":409/,
    'Object.assign(Object.create(null), { id: 1n })': /^tool-failed: .*no reason/,
    undefined: /^tool-failed: /,
    'new Error("x".repeat(20_000_000))': /^tool-failed: .{4000,4100}\nNext: /,
  };
  for (const [value, words] of Object.entries(thrown)) {
    expect
      .soft(await give(`throw ${value}`), value)
      .toEqual({ isError: true, content: [text(expect.stringMatching(words))] });
  }
});

test.each([5000, limits.resultBytes, limits.maxResultBytes])(
  'results fit in %i bytes, or say that the tool ran',
  async (most) => {
    const give = await giver(most === limits.resultBytes ? [] : ['--max-result', String(most)]);
    const fits = most - 700;
    expect((await give(`return "x".repeat(${fits})`)).content[0].text.length).toBe(fits);
    const tooLarge = [
      `"x".repeat(${most})`,
      `"é".repeat(${most / 2})`,
      // These grow only when they are escaped.
      `'"'.repeat(${most / 2})`,
      `new Blob([new Uint8Array(${fits})], { type: "audio/wav" })`,
      `({ content: [{ type: "resource", resource: { uri: "a:b", text: "x".repeat(${most * 2}) } }] })`,
    ];
    for (const value of tooLarge) {
      expect
        .soft((await give(`return ${value}`)).content[0].text.slice(0, 300), value)
        .toMatch(/^too-large: .*The tool ran/);
    }
  },
);

test('results pass at the limits of blocks and nesting, and are refused past them', async () => {
  const give = await giver();
  const blocks = (count: number) =>
    give(`return { content: Array(${count}).fill({ type: "text", text: "a" }) }`);
  const deep = (depth: number) => give(`return { content: [], structuredContent: nested(${depth}) }`);
  expect((await blocks(limits.resultBlocks)).content).toHaveLength(limits.resultBlocks);
  expect(await deep(limits.depth)).toHaveProperty('structuredContent.a.a');
  for (const refused of [await blocks(limits.resultBlocks + 1), await deep(limits.depth + 1)]) {
    expect(refused.content[0].text).toMatch(/^too-large: .*The tool ran/);
  }
});
