// The tools of the benchmark's page. Tabwire, the peer and the floor all run these same functions.
const object = (properties) => ({ type: 'object', properties, required: Object.keys(properties) });
const tool = (name, effect, properties, run, rest) => ({
  name,
  description: `The benchmark's ${name} tool.`,
  effect,
  input: object(properties),
  run,
  ...rest,
});
const [string, number] = [{ type: 'string' }, { type: 'number' }];

function once(make) {
  const made = new Map();
  return (key) => made.get(key) ?? made.set(key, make(key)).get(key);
}

/** Records as an app has them, which take about this many bytes as JSON. */
export const rowsOf = once((bytes) =>
  Array.from({ length: Math.ceil(bytes / 250) }, (_, index) => ({
    id: 100_000 + index,
    done: index % 3 === 0,
    text: `Note ${100_000 + index}: ${'buy milk, eggs and bread. '.repeat(8)}`.slice(0, 214),
  })),
);

/** A drawing with a grainy inset, whose height brings the PNG to about this size. */
const pngOf = once(async (bytes) => {
  const scale = Math.min(1, Math.sqrt(bytes / 700_000));
  const [width, height] = [Math.round(1280 * scale), Math.round(800 * scale)];
  const canvas = new OffscreenCanvas(width, height);
  const context = canvas.getContext('2d');
  const draw = (grainRows) => {
    context.fillStyle = '#f4f1ea';
    context.fillRect(0, 0, width, height);
    context.fillStyle = '#234';
    for (let line = 0; line < 40; line++) context.fillText(`Line ${line} of a page`, 20, 20 * line);
    const grain = new ImageData(Math.floor(width / 2), grainRows);
    for (let at = 0; at < grain.data.length; at++) grain.data[at] = at % 4 === 3 ? 255 : Math.random() * 256;
    context.putImageData(grain, width / 2 - 20, 20);
    return canvas.convertToBlob();
  };
  const [low, high] = [(await draw(1)).size, (await draw(101)).size];
  return draw(Math.round(((bytes - low) / (high - low)) * 100));
});

const load = String(Math.random());
let writes = 0;
let kept;

export const echoes = (prefix, count) =>
  Array.from({ length: count }, (_, index) =>
    tool(`${prefix}_${index}`, 'read', { text: string }, ({ text }) => text),
  );

export const tools = [
  tool('echo', 'read', { text: string }, ({ text }) => text),
  tool('load', 'read', {}, () => load),
  tool('picture', 'read', { bytes: number }, ({ bytes }) => pngOf(bytes)),
  tool('take', 'write', { rows: { type: 'array' } }, ({ rows }) => String(rows.length)),
  tool('give', 'read', { bytes: number }, ({ bytes }) => rowsOf(bytes)),
  tool('slow_write', 'write', {}, async () => {
    window.writes = ++writes;
    await new Promise((resolve) => addEventListener('finish', resolve, { once: true }));
    return 'written';
  }),
];

/** The peer and the floor move no files. */
export const fileTools = [
  tool(
    'keep',
    'write',
    {},
    ({ file }) => {
      kept = file;
      return String(file.size);
    },
    { files: { file: {} } },
  ),
  tool('hand_back', 'read', {}, () => kept),
];

/** With `?own=a`, a page has ten tools that no other page has, and nothing else. */
export function toolsOfThisPage() {
  const own = new URLSearchParams(location.search).get('own');
  return own ? echoes(own, 10) : tools;
}
