// Measures Redis's memory, the log's delay, the history routes and the audit, over many rounds.
// After `npm run build`: node bench/history/run.js [--rounds 100000] [--postgres URL-of-an-empty-database] [--keep DIR]
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createReadStream, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { parseArgs, promisify } from 'node:util';
import { HOUSE, keysFor } from '../../dist/libs/store/src/layout.js';
import { Outbox } from '../../dist/libs/store/src/outbox.js';
import { Store } from '../../dist/libs/store/src/store.js';
import { seatPlayers } from './play.js';

const CLI = fileURLToPath(new URL('../../dist/src/main.js', import.meta.url));
const USAGE = new URL('usage.js', import.meta.url).href;
const STEPS = 10;
const REPLAY_PER_SECOND = 2_000;

const text = { type: 'string' };
const { values: flags } = parseArgs({
  options: { rounds: { ...text, default: '100000' }, postgres: text, keep: text },
});
const stepRounds = Math.ceil(Number(flags.rounds) / STEPS);
const dataDir = flags.keep ?? mkdtempSync(join(tmpdir(), 'cutcard-bench-'));
const [shortLog, longLog] = [join(dataDir, 'short.jsonl'), join(dataDir, 'long.jsonl')];
const rounded = (value, digits = 1) => Number(value.toFixed(digits));

/** Runs `work` with a service of its own, and a second connection to that service's Redis. */
async function withService(DATABASE_URL, work) {
  const service = spawn(process.execPath, [CLI, 'serve', '--json', '--port', '0', '--data-dir', dataDir], {
    env: { ...process.env, REDIS_URL: '', DATABASE_URL },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const ended = once(service, 'exit');
  let store;
  try {
    const { url, redisSocket, error } = JSON.parse((await once(createInterface(service.stdout), 'line'))[0]);
    if (error) throw new Error(error);
    store = await Store.open({
      redisUrl: `unix:${redisSocket}`,
      masterKeyFile: join(dataDir, 'master-key'),
      maxBacklog: 100_000,
      beaconChains: [],
      report: console.error,
    });
    await work(url, store);
  } finally {
    await store?.close();
    service.kill();
    await ended;
  }
}

/** The delay is from the last round of a step to a checkpoint that covers it, with the outboxes empty. */
async function measureSteps(url, store, addRounds, afterStep) {
  const steps = [];
  for (let step = 1; step <= STEPS; step++) {
    let mostWaiting = 0;
    const watch = globalThis.setInterval(
      () => (mostWaiting = Math.max(mostWaiting, store.sweeper.backlog)),
      100,
    );
    const startMs = performance.now();
    await addRounds(stepRounds).finally(() => globalThis.clearInterval(watch));
    const endMs = performance.now();
    do await (await fetch(`${url}/api/log/checkpoint`)).text();
    while ((await new Outbox(store.link).read()).entries.length > 0);
    const delayMs = Math.round(performance.now() - endMs);
    const bytes = Number(/used_memory:(\d+)/.exec(await store.link.redis.info('memory'))[1]);
    const perSecond = Math.round((1000 * stepRounds) / (endMs - startMs));
    steps.push({ rounds: step * stepRounds, perSecond, redisMb: rounded(bytes / 1e6), mostWaiting, delayMs });
    await afterStep?.(step);
  }
  console.table(steps);
}

async function measureAudit(label, ...args) {
  const startMs = performance.now();
  const command = ['--import', USAGE, CLI, 'audit', '--json', ...args];
  const { stdout, stderr } = await promisify(execFile)(process.execPath, command);
  const seconds = (performance.now() - startMs) / 1000;
  const [{ rounds }, { userCPUTime, systemCPUTime, maxRSS }] = [JSON.parse(stdout), JSON.parse(stderr)];
  const cpuSeconds = ((userCPUTime + systemCPUTime) / 1e6).toFixed(1);
  console.log(
    `audit, ${label}: ${rounds} rounds in ${seconds.toFixed(1)} s (${Math.round(rounds / seconds)} a second),`,
    `${cpuSeconds} s of CPU, ${Math.round((maxRSS * 1024) / 1e6)} MB`,
  );
}

async function measureRoutes(url) {
  const size = STEPS * stepRounds;
  const routes = [
    'tables/bench-1/rounds/1',
    'tables/bench-1/rounds?before=60',
    'tables/bench-1/rounds/1/proof',
  ];
  routes.push(
    `log/entries?start=${size >> 1}`,
    `log/consistency?from=${stepRounds}&to=${size}`,
    'log/checkpoint',
  );
  for (const route of routes) {
    const times = [];
    while (times.length < 21) {
      await sleep(60);
      const startMs = performance.now();
      const response = await fetch(`${url}/api/${route}`);
      if (!response.ok) throw new Error(`${route}: ${await response.text()}`);
      await response.arrayBuffer();
      times.push(performance.now() - startMs);
    }
    console.log(`median ${times.sort((one, other) => one - other)[10].toFixed(1)} ms: /api/${route}`);
  }
}

/** Puts the saved rounds into the outboxes again at a steady rate, which spares playing them twice. */
function replayer(store) {
  const lines = createInterface(createReadStream(longLog))[Symbol.asyncIterator]();
  return async (rounds) => {
    const startMs = performance.now();
    const writes = [];
    while (writes.length < rounds) {
      const { value } = await lines.next();
      const table = /\\"table\\":\\"([\w-]+)/.exec(value)?.[1];
      if (table) writes.push(store.link.redis.xadd(keysFor(table).outbox, '*', 'record', value));
      const earlyMs = startMs + (1000 * writes.length) / REPLAY_PER_SECOND - performance.now();
      if (earlyMs > 10) await sleep(earlyMs);
    }
    await Promise.all(writes);
  };
}

try {
  console.log('SQLite, with rounds played');
  await withService('', async (url, store) => {
    await measureSteps(url, store, await seatPlayers(store), async (step) => {
      if (step === 1) await measureAudit('live', url, '--save', shortLog);
    });
    await measureAudit('live', url, '--save', longLog);
    await measureRoutes(url);
    if (flags.postgres) await store.link.redis.del(HOUSE.logMark);
  });
  for (const file of [shortLog, longLog]) await measureAudit('saved', file);
  if (flags.postgres) {
    console.log('PostgreSQL, with the same rounds replayed');
    await withService(flags.postgres, async (url, store) => {
      await measureSteps(url, store, replayer(store));
      await measureAudit('live', url);
      await measureRoutes(url);
    });
  }
} finally {
  if (!flags.keep) rmSync(dataDir, { recursive: true, force: true });
}
