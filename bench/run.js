// `npm run bench`: Tabwire beside its closest peer and a floor. docs/benchmarks.md tells the method.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { Argument, program } from 'commander';
import { peerFolder } from './contenders.js';
import { groups } from './groups/index.js';
import { isolated, moveIntoNamespace } from './namespace.js';
import { publish } from './publish.js';
import { aims, table } from './report.js';
import { here, Stage } from './stage.js';

program
  .name('npm run bench --')
  .addArgument(new Argument('[groups...]', 'what to measure (default: all)').choices(Object.keys(groups)))
  .option('--write', 'rewrite the figures and the chart in docs/benchmarks.md')
  .option('--expose-peer', "outside Linux, start the peer on this computer's own loopback, open to any site")
  .parse();
const { write, exposePeer } = program.opts();

/** Returns why the peer must stay off, if it must. */
function prepareForPeer() {
  if (isolated()) return;
  const onLinux = process.platform === 'linux';
  if (!onLinux && !exposePeer)
    return 'It scans loopback ports and lets any site in. Close your browsers, then add --expose-peer.';
  if (!existsSync(peerFolder))
    execSync('npm ci --ignore-scripts --no-audit --no-fund', { cwd: here('.'), stdio: 'inherit' });
  if (onLinux) return `It needs a network namespace of its own, and that was refused: ${moveIntoNamespace()}`;
}

const noPeer = prepareForPeer();
if (noPeer) console.error(`The peer will not run. ${noPeer}`);
if (noPeer && write) program.error('The page compares Tabwire with the peer, so --write needs it.');

const results = {};
for (const name of program.args.length > 0 ? program.args : Object.keys(groups)) {
  const [title, measure] = groups[name];
  const stage = new Stage(!noPeer);
  const start = performance.now();
  console.log(`\n${title} (${name})`);
  try {
    results[name] = await measure(stage);
    console.log(`${table(results[name])}\n${Math.round((performance.now() - start) / 1000)} s`);
  } catch (error) {
    console.error(error);
    process.exitCode = 1;
  } finally {
    await stage.close();
  }
}

const targets = Object.values(results).flat().flatMap(aims);
console.log(`\n${targets.filter(({ met }) => met).length} of ${targets.length} targets met.`);
console.log('A figure is the median of its rounds, with their middle half in brackets.');
if (write) {
  const missing = publish(results, { keepOthers: program.args.length > 0 });
  if (missing.length === 0) console.log('Wrote docs/benchmarks.md.');
  else
    program.error(
      `The page is unchanged until these have run: npm run bench -- --write ${missing.join(' ')}`,
    );
}
process.exit();
