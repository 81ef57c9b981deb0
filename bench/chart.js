// The leads over the peer as bars, each with its spread and its target.
import { amount } from './report.js';

const layout = { width: 820, left: 340, right: 60, top: 44, row: 26 };
const text = (x, y, words, more = '') =>
  `<text x="${x}" y="${y}" ${more}>${words.replace(/[&<]/g, (sign) => `&#${sign.charCodeAt(0)};`)}</text>`;
const line = (x1, y1, x2, y2, kind) => `<path class="${kind}" d="M${x1} ${y1}L${x2} ${y2}"/>`;

const style = `
  text { font: 13px system-ui, sans-serif; fill: #1f2328 }
  .page { fill: #fff } .bar { fill: #4c8dd6 } .grid { stroke: #d8dee4 }
  .spread { stroke: #1f2328 } .target { stroke: #c2410c; stroke-width: 3 }`;

/** The scale is logarithmic, and bars start at 1×, where the two are level. */
export function chart(rows) {
  const { width, left, right, top, row: step } = layout;
  const ends = rows.flatMap(({ lead }) => [...lead.spread, lead.target.atLeast]).map(Math.log2);
  const [least, most] = [Math.floor(Math.min(0, ...ends)), Math.ceil(Math.max(...ends))];
  const x = (times) =>
    Math.round(left + ((Math.log2(times) - least) / (most - least)) * (width - left - right));
  const bottom = top + rows.length * step;

  const grid = Array.from({ length: most - least + 1 }, (_, at) => 2 ** (least + at)).flatMap((times) => [
    line(x(times), top, x(times), bottom, 'grid'),
    text(x(times), bottom + 18, `${times}×`, 'text-anchor="middle"'),
  ]);
  const bars = rows.flatMap(({ name, lead: { value, spread, target } }, at) => {
    const middle = top + (at + 0.5) * step;
    const [from, to] = [x(1), x(value)].sort((a, b) => a - b);
    return [
      text(left - 12, middle + 4, name, 'text-anchor="end"'),
      `<rect class="bar" x="${from}" y="${middle - 8}" width="${to - from}" height="16"/>`,
      line(x(spread[0]), middle, x(spread[1]), middle, 'spread'),
      line(x(target.atLeast), middle - 11, x(target.atLeast), middle + 11, 'target'),
      text(Math.max(x(spread[1]), x(target.atLeast)) + 8, middle + 4, amount(value, '×')),
    ];
  });
  const title = 'How many times better Tabwire does than the peer. Orange marks the target.';
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${bottom + 30}" role="img">`,
    `<title>${title}</title>`,
    `<style>${style}</style>`,
    '<rect class="page" width="100%" height="100%"/>',
    text(width / 2, 24, title, 'text-anchor="middle"'),
    ...grid,
    ...bars,
    '</svg>\n',
  ].join('\n');
}
