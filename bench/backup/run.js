// Times `cutcard backup` and `cutcard restore` on a house of a given size, with the default stores.
// After `npm run build`: node bench/backup/run.js [--players 50000] [--rounds 10000]
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { parseArgs, promisify } from 'node:util';
import { Outbox } from '../../dist/libs/store/src/outbox.js';
import { Store } from '../../dist/libs/store/src/store.js';
import { seatPlayers } from '../history/play.js';

const CLI = fileURLToPath(new URL('../../dist/src/main.js', import.meta.url));
const USAGE = new URL('../history/usage.js', import.meta.url).href;
const GUESTS_AT_ONCE = 500;

const { values: flags } = parseArgs({
  options: { players: { type: 'string', default: '50000' }, rounds: { type: 'string', default: '10000' } },
});
const root = mkdtempSync(join(tmpdir(), 'cutcard-bench-'));
const [first, second, file] = ['first', 'second', 'house.backup'].map((name) => join(root, name));
const env = { ...process.env, REDIS_URL: '', DATABASE_URL: '' };

async function time(what, ...args) {
  const startMs = performance.now();
  const command = ['--import', USAGE, CLI, ...args, '--json'];
  const { stdout, stderr } = await promisify(execFile)(process.execPath, command, { env });
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(stderr);
  const [wallMs, cpuMs] = [performance.now() - startMs, (userCPUTime + systemCPUTime) / 1000].map(Math.round);
  console.log(
    JSON.stringify({ what, wallMs, cpuMs, peakMb: Math.round(maxRSS / 1024), ...JSON.parse(stdout) }),
  );
}

async function fill(redisSocket) {
  const store = await Store.open({
    redisUrl: `unix:${redisSocket}`,
    masterKeyFile: join(first, 'master-key'),
    maxBacklog: Infinity,
    beaconChains: [],
    report: console.error,
  });
  for (let left = Number(flags.players); left > 0; left -= GUESTS_AT_ONCE) {
    const length = Math.min(left, GUESTS_AT_ONCE);
    await Promise.all(Array.from({ length }, () => store.players.createGuest('Guest', 100)));
  }
  const playRounds = await seatPlayers(store);
  await playRounds(Number(flags.rounds));
  while ((await new Outbox(store.link).read()).entries.length > 0) await sleep(200);
  await store.close();
}

const service = spawn(process.execPath, [CLI, 'serve', '--json', '--port', '0', '--data-dir', first], {
  env,
  stdio: ['ignore', 'pipe', 'inherit'],
});
const ended = once(service, 'exit');
try {
  await fill(JSON.parse((await once(createInterface(service.stdout), 'line'))[0]).redisSocket);
  await time('backup', 'backup', file, '--data-dir', first);
  service.kill();
  await ended;
  cpSync(join(first, 'master-key'), join(second, 'master-key'));
  await time('restore into a new directory', 'restore', file, '--data-dir', second);
  await time('restore, history kept', 'restore', file, '--data-dir', first, '--force');
} finally {
  service.kill();
  await ended;
  rmSync(root, { recursive: true });
}
