// Measures what a flooder and 100 clients that do not read cost the other players, in turns with quiet spells.
// After `npm run build`: node bench/abuse/run.js [--turns 5] [--seconds 8]
import { execFileSync, fork } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { connect } from '../../dist/libs/client/src/index.js';
import { TetheredProcess } from '../../dist/src/serve/tether.js';

const CLI = fileURLToPath(new URL('../../dist/src/main.js', import.meta.url));
const PLAYERS = 28;
const THINK_MS = 150;

const { values } = parseArgs({
  options: { turns: { type: 'string', default: '5' }, seconds: { type: 'string', default: '8' } },
});
const dataDir = mkdtempSync(join(tmpdir(), 'cutcard-abuse-'));
const service = new TetheredProcess(
  process.execPath,
  [CLI, 'serve', '--json', '--port', '0', '--data-dir', dataDir],
  {
    env: { PATH: process.env.PATH, HOME: process.env.HOME },
    orphanSignal: 'TERM',
  },
);
const readUrl = () => /"url":"([^"]+)"/.exec(service.output())?.[1];
if (!(await service.becomes(() => readUrl() !== undefined))) throw new Error(service.output());

let latenciesMs = [];
let isPlaying = true;

async function timed(command) {
  await sleep(randomInt(2 * THINK_MS));
  const startedMs = performance.now();
  const answer = await command();
  latenciesMs.push(performance.now() - startedMs);
  return answer;
}

async function play(table) {
  while (isPlaying) {
    const { round, verdict } = await table.bet({ amount: 100 });
    const isOver = () => table.view.round?.number !== round;
    while (!isOver()) {
      await table.until(() => isOver() || table.turn);
      if (!isOver()) await timed(() => table.act('stand'));
    }
    if ((await verdict).status !== 'verified')
      throw new Error(`round ${round} at ${table.id} was not verified`);
  }
}

const clients = await Promise.all(
  Array.from({ length: PLAYERS }, () => connect(readUrl(), { guest: 'Player', verify: 'own' })),
);
const tables = await Promise.all(clients.map((client) => client.quickJoin('blackjack', 500_000)));
for (const table of tables) {
  play(table).catch((error) => {
    if (isPlaying) throw error;
  });
}
const abusers = fork(new URL('abusers.js', import.meta.url), [
  readUrl(),
  ...new Set(tables.map(({ id }) => id)),
]);

const percentile = (list, share) =>
  list.toSorted((a, b) => a - b)[Math.floor(list.length * share)].toFixed(1);
const summarise = (list) => ({
  moves: list.length,
  p50Ms: percentile(list, 0.5),
  p99Ms: percentile(list, 0.99),
});
const all = { quiet: [], abused: [] };
const spells = [];
let counts;
await sleep(values.seconds * 1000);
for (let turn = 0; turn < Number(values.turns); turn++) {
  for (const spell of ['quiet', 'abused']) {
    abusers.send(spell === 'abused');
    [counts] = await once(abusers, 'message');
    latenciesMs = [];
    await sleep(values.seconds * 1000);
    all[spell].push(...latenciesMs);
    const residentMb = Math.round(execFileSync('ps', ['-o', 'rss=', '-p', String(service.child.pid)]) / 1024);
    spells.push({ spell, ...summarise(latenciesMs), residentMb });
  }
}
console.table(spells);
console.table({ quiet: summarise(all.quiet), abused: summarise(all.abused) });
console.log('The flooder, until its last spell:', counts);

isPlaying = false;
abusers.disconnect();
for (const client of clients) client.close();
await service.end('SIGTERM');
rmSync(dataDir, { recursive: true });
