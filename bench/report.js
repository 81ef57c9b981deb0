// Rows as a table, which reads well both in a terminal and as Markdown.
import { meets } from './stats.js';

const digits = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });
export const amount = (value, unit = '') => `${digits.format(value)}${unit === '×' ? '' : ' '}${unit}`.trim();

function withSpread({ value, spread }, unit) {
  const [low, high] = spread?.map((end) => amount(end)) ?? [];
  return amount(value, unit) + (low === high ? '' : ` (${low}–${high})`);
}

/** A row's targets: for its lead over the peer, and for its own value. */
export const aims = (row) =>
  [{ ...row.lead, unit: '×' }, row]
    .filter(({ target }) => target)
    .map((aim) => ({
      met: meets(aim),
      text:
        aim.target.atMost === undefined
          ? `≥ ${amount(aim.target.atLeast, aim.unit)}`
          : `≤ ${amount(aim.target.atMost, aim.unit)}`,
    }));

const other = (value, unit) => (value === undefined ? '' : amount(value, unit));

const columns = {
  Work: (row) => row.name,
  Tabwire: (row) => withSpread(row, row.unit),
  Peer: (row) => other(row.peer, row.unit),
  Floor: (row) => other(row.floor, row.unit),
  Lead: (row) => (row.lead ? withSpread(row.lead, '×') : ''),
  Target: (row) =>
    aims(row)
      .map(({ text, met }) => `${text}: ${met ? 'met' : '**missed**'}`)
      .join('; '),
};

export function table(rows) {
  const used = Object.entries(columns)
    .map(([heading, cell]) => [heading, ...rows.map(cell)])
    .filter((cells) => cells.slice(1).some(Boolean))
    .map(([heading, ...cells]) => {
      const width = Math.max(heading.length, ...cells.map(({ length }) => length));
      return [heading, '-'.repeat(width), ...cells].map((cell) => cell.padEnd(width));
    });
  return used[0].map((_, line) => `| ${used.map((cells) => cells[line]).join(' | ')} |`).join('\n');
}
