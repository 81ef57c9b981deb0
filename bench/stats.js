// Rounds, and the rows that are made of them.

export function quantile(values, share) {
  const sorted = values.toSorted((a, b) => a - b);
  const at = (sorted.length - 1) * share;
  const below = sorted[Math.floor(at)];
  return below + (sorted[Math.ceil(at)] - below) * (at % 1);
}

export const median = (values) => quantile(values, 0.5);

/** Milliseconds that `work` takes. */
export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export async function timesOf(count, work) {
  const times = [];
  while (times.length < count) times.push(await timed(work));
  return times;
}

/**
 * Measures each side once in every round, and starts each round with a different side, so that a busy
 * moment or a warm cache favours none. Returns each side's outcomes. Those of `warmUps` are dropped.
 */
export async function interleave(sides, { rounds, warmUps = 0 }, measure) {
  const names = Object.keys(sides);
  const outcomes = Object.fromEntries(names.map((name) => [name, []]));
  for (let round = 0; round < warmUps + rounds; round++) {
    for (let turn = 0; turn < names.length; turn++) {
      const name = names[(round + turn) % names.length];
      const outcome = await measure(sides[name], name);
      if (round >= warmUps) outcomes[name].push(outcome);
    }
  }
  return outcomes;
}

export const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));

/** One number from each outcome of `interleave`. */
export const pick = (outcomes, read) => mapValues(outcomes, (each) => each.map(read));

const summary = (values) => ({
  value: median(values),
  spread: [quantile(values, 0.25), quantile(values, 0.75)],
});

const quotients = (above, below) => above.map((value, round) => value / below[round]);

/** `target` is `{ atMost }` or `{ atLeast }`. */
export const figure = (name, unit, values, target) => ({ name, unit, ...summary(values), target });

/** How many times the one is the other, round by round. */
export const ratio = (name, above, below, target) => figure(name, '×', quotients(above, below), target);

/** Tabwire beside the peer and the floor, where those ran. `lead` is how many times better it should be. */
export function comparison(name, unit, { tabwire, peer, floor }, lead) {
  const moreIsBetter = unit.endsWith('/s');
  return {
    ...figure(name, unit, tabwire),
    peer: peer && median(peer),
    floor: floor && median(floor),
    lead: peer && {
      ...summary(moreIsBetter ? quotients(tabwire, peer) : quotients(peer, tabwire)),
      target: lead && { atLeast: lead },
    },
  };
}

export const meets = ({ value, target }) =>
  value <= (target.atMost ?? Infinity) && value >= (target.atLeast ?? -Infinity);
