import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { availableParallelism, cpus, loadavg } from 'node:os';
import { fileURLToPath } from 'node:url';
import { Command, Option } from 'commander';
import { drawChart } from './harness/chart.js';
import { PARTS, planOf } from './harness/plan.js';
import { describe, ratiosOf, show } from './harness/report.js';
import { setUp } from './harness/set-up.js';
import { summarise } from './harness/statistics.js';

const MEASURE = fileURLToPath(new URL('harness/measure.js', import.meta.url));

const flags = new Command('npm run bench --')
  .description('Measures Cutcard beside its peers, and everything else that users wait for.')
  .option('--quick', 'only the comparison with the peers, in under 5 minutes')
  .addOption(new Option('--only <part...>', 'only these parts').choices(Object.keys(PARTS)))
  .option('--chart <file>', 'draw the rounds part as an SVG')
  .option('--json', 'print one JSON value')
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .parse()
  .opts();

const node = setUp();

function measure({ scenario, nodeFlags = [] }, options) {
  const { status, stdout } = spawnSync(node, [...nodeFlags, MEASURE, scenario, JSON.stringify(options)], {
    env: { ...process.env, NODE_ENV: 'production' },
    stdio: ['ignore', 'pipe', 'inherit'],
    encoding: 'utf8',
  });
  if (status !== 0) process.exit(1);
  return JSON.parse(stdout.trimEnd().split('\n').at(-1));
}

const loadBefore = loadavg()[0];
const results = {};
for (const plan of planOf(flags)) {
  const { part, runs, cases } = plan;
  const names = Object.keys(cases);
  const measured = Object.fromEntries(names.map((name) => [name, []]));
  for (let run = 0; run < runs; run++) {
    // Every other run goes backwards, so that a machine that drifts favours nobody.
    for (const name of run % 2 === 0 ? names : names.toReversed()) {
      const figures = measure(plan, cases[name]);
      measured[name].push(figures);
      const [[figure, value]] = Object.entries(figures);
      console.error(`${part}: ${name}, run ${run + 1} of ${runs}: ${figure} ${show(value)}`);
    }
  }
  results[part] = Object.fromEntries(names.map((name) => [name, summarise(measured[name])]));
}

const machine = {
  node: spawnSync(node, ['--version'], { encoding: 'utf8' }).stdout.trim(),
  processor: `${cpus()[0]?.model} (${process.arch})`,
  cores: availableParallelism(),
  loadBefore,
};
const report = { ratios: ratiosOf(results), machine, results };
if (flags.chart && results.rounds) writeFileSync(flags.chart, drawChart(results.rounds));
console.log(flags.json ? JSON.stringify(report) : describe(report));
