// Rewrites the figures of docs/benchmarks.md and its chart. The words around them are left alone.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { cpus, totalmem, type } from 'node:os';
import { findChromium } from '../scripts/chromium.js';
import { chart } from './chart.js';
import { peerFolder } from './contenders.js';
import { groups } from './groups/index.js';
import { aims, table } from './report.js';
import { here } from './stage.js';

const pagePath = here('../docs/benchmarks.md');
/** The last figures written, so that one group can be measured again alone. */
const keptPath = here('../.cache/benchmarks.json');

function machine() {
  const browser = /\d+/.exec(execFileSync(findChromium(), ['--version'], { stdio: 'pipe' }));
  const peer = JSON.parse(readFileSync(`${peerFolder}/package.json`, 'utf8'));
  return (
    `Measured on ${new Date().toISOString().slice(0, 10)}: ${cpus().length} cores of ${cpus()[0].model}, ` +
    `${Math.round(totalmem() / 2 ** 30)} GiB, ${type()}, Node ${process.versions.node}, Chromium ${browser}, ` +
    `and version ${peer.version} of the peer.`
  );
}

const labelled = (results) =>
  Object.entries(results).flatMap(([group, rows]) =>
    rows.map((row) => (group === 'hub' ? { ...row, name: `${row.name}, through a hub` } : row)),
  );

function shortfalls(rows) {
  const lines = rows.flatMap((row) => {
    const missed = aims(row).filter(({ met }) => !met);
    const notes = [
      ...(row.lead?.value < 1 ? ['the peer is ahead'] : []),
      ...(row.lead?.value >= 1 && row.lead.spread[0] < 1 ? ['level with the peer, within the spread'] : []),
      ...missed.map(({ text }) => `misses its target of ${text}`),
    ];
    return notes.length > 0 ? `- ${row.name}: ${notes.join('; ')}.` : [];
  });
  return lines.join('\n') || 'In this run, Tabwire led in every comparison and met every target.';
}

/** Returns the groups that have no figures yet. Until there are none, the page stays as it is. */
export function publish(fresh, { keepOthers }) {
  const all = {
    ...(keepOthers && existsSync(keptPath) && JSON.parse(readFileSync(keptPath, 'utf8'))),
    ...fresh,
  };
  mkdirSync(here('../.cache'), { recursive: true });
  writeFileSync(keptPath, JSON.stringify(all));
  const missing = Object.keys(groups).filter((name) => !all[name]);
  if (missing.length > 0) return missing;

  const rows = labelled(Object.fromEntries(Object.keys(groups).map((name) => [name, all[name]])));
  const parts = {
    machine: machine(),
    shortfalls: shortfalls(rows),
    figures: Object.entries(groups)
      .map(([name, [title]]) => `### ${title}\n\n${table(all[name])}`)
      .join('\n\n'),
  };
  const page = readFileSync(pagePath, 'utf8').replace(
    /<!-- (\w+) -->.*?<!-- \/\1 -->/gs,
    (_, part) => `<!-- ${part} -->\n${parts[part]}\n<!-- /${part} -->`,
  );
  writeFileSync(pagePath, page);
  mkdirSync(here('../docs/images'), { recursive: true });
  writeFileSync(here('../docs/images/benchmarks.svg'), chart(rows.filter(({ lead }) => lead?.target)));
  return [];
}
