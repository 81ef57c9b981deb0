const format = new Intl.RelativeTimeFormat('en', { numeric: 'auto' });
const units = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;

export function ago(time: number, now = Date.now()) {
  const unit = units.find(([, ms]) => now - time >= ms);
  return unit ? format.format(-Math.floor((now - time) / unit[1]), unit[0]) : 'just now';
}
