// Writes the error, limit and flag references from the code. With --check, fails if one is stale.
// The flags come from the built command, so build first.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { transform } from 'esbuild';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const read = (path) => readFileSync(path, 'utf8').replaceAll('\r\n', '\n');

async function load(path) {
  const { code } = await transform(read(path), { loader: 'ts' });
  return import(`data:text/javascript,${encodeURIComponent(code)}`);
}

function table(head, rows) {
  // Outside code spans, Markdown would take a placeholder such as <site> for a tag.
  const cell = (text) =>
    text.replace(/`[^`]*`|</g, (part) => (part === '<' ? '&lt;' : part)).replaceAll('|', '\\|');
  return [head, head.map(() => '---'), ...rows].map((row) => `| ${row.map(cell).join(' | ')} |`).join('\n');
}

async function errorReference() {
  const { errors } = await load('src/protocol/errors.ts');
  const rows = Object.entries(errors).map(([code, { message, next }]) => [`\`${code}\``, message, next]);
  return table(['Code', 'What happened', 'What the agent is told to do'], rows);
}

const units = {
  Ms: { d: 86_400_000, h: 3_600_000, min: 60_000, s: 1000, ms: 1 },
  Bytes: { GiB: 2 ** 30, MiB: 2 ** 20, MB: 1e6, KiB: 1024, kB: 1000, bytes: 1 },
};

function amount(name, value) {
  if (!Number.isFinite(value)) throw new Error(`The limit ${name} has no value.`);
  const scale = units[name.match(/Ms$|Bytes/)?.[0]] ?? { '': 1 };
  const [unit, size] = Object.entries(scale).find(([, each]) => value % each === 0) ?? ['', 1];
  return `${(value / size).toLocaleString('en')} ${unit}`.trim();
}

async function limitReference() {
  const path = 'src/protocol/limits.ts';
  const module = await load(path);
  const limits = { ...module.limits, ...module.defaultQuotas };
  const undocumented = new Set(Object.keys(limits));
  const [, ...groups] = read(path).split(/^ {2}\/\/ /m);
  const sections = groups.map((group) => {
    const rows = [...group.matchAll(/\/\*\* (.+) \*\/\n {2}(\w+):/g)].map(([, comment, name]) => {
      undocumented.delete(name);
      return [comment, amount(name, limits[name]), `\`${name}\``];
    });
    return `## ${group.split('\n')[0]}\n\n${table(['Limit', 'Value', 'Name'], rows)}`;
  });
  if (undocumented.size > 0)
    throw new Error(`Give these limits a one-line doc comment: ${[...undocumented]}`);
  return sections.join('\n\n');
}

function flagReference() {
  const help = (...command) =>
    String(execFileSync(process.execPath, ['dist/node/cli.js', ...command, '--help']));
  const main = help();
  const commands = main.split('Commands:')[1].match(/(?<=^ {2})\w+/gm);
  const pages = [['<site>', main], ...commands.map((command) => [command, help(command)])];
  return pages
    .map(([command, text]) => `### \`tabwire ${command}\`\n\n\`\`\`text\n${text}\`\`\``)
    .join('\n\n');
}

/** As `npm run format` would leave the page, or the two would undo each other. */
function formatted(path, input) {
  const biome = 'node_modules/@biomejs/biome/bin/biome';
  return String(execFileSync(process.execPath, [biome, 'format', `--stdin-file-path=${path}`], { input }));
}

const references = {
  'docs/errors.md': errorReference,
  'docs/limits.md': limitReference,
  'docs/command.md': flagReference,
};

const [start, end] = ['<!-- Written by scripts/reference.js -->', '<!-- End of the written part -->'];

for (const [path, reference] of Object.entries(references)) {
  const page = read(path);
  const [before, after] = [page.split(start), page.split(end)];
  if (before.length !== 2 || after.length !== 2)
    throw new Error(`${path} needs one ${start} and one ${end}.`);
  const fresh = formatted(path, `${before[0]}${start}\n\n${await reference()}\n\n${end}${after[1]}`);
  if (fresh === page) continue;
  if (process.argv.includes('--check')) {
    console.error(`${path} is stale. Run: node scripts/build.js && node scripts/reference.js`);
    process.exitCode = 1;
  } else {
    writeFileSync(path, fresh);
  }
}
