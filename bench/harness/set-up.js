import { spawnSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const inBench = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const changedMs = (path) => statSync(inBench(path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

function fail(problem) {
  console.error(`error: ${problem}`);
  process.exit(2);
}

/** Installs the peers if need be. Returns the path of the Node 22 that comes with them, which all run on. */
export function setUp() {
  if (process.platform !== 'linux') fail('the benchmarks read CPU time from /proc, so they need Linux');
  const node = inBench('node_modules/node/bin/node');
  if (!existsSync(node) || changedMs('node_modules/.package-lock.json') < changedMs('package-lock.json')) {
    console.error('Installing the peers and Node 22 into bench/node_modules');
    const { status } = spawnSync('npm', ['ci', '--prefix', inBench(''), '--no-audit', '--loglevel=error'], {
      stdio: ['ignore', 2, 2],
    });
    if (status !== 0 || !existsSync(node)) fail('`npm ci` in bench/ did not install the peers and Node 22');
  }
  return node;
}
