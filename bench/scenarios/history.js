import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Database from 'libsql';
import { startContender } from '../contenders/catalog.js';
import { seatBots, tableIds } from '../harness/crowd.js';
import { Pace } from '../harness/pace.js';
import { cutcard, medianMs, request, timeMs } from '../harness/timing.js';

const SAMPLES = 9;
/** Readers who come in quick succession wait for one another, which a lone reader does not. */
const READER_PAUSE_MS = 100;
const PLAY_MS = 8_000;
const PADDED_TABLES = 100;

/**
 * Playing a million rounds takes too long, so rows are added by SQL, spread over a hundred tables and players.
 * Only the table that is paged through gets whole records. The log is then no Merkle tree, so no proof is timed.
 */
function pad(path, rounds, player, record) {
  const database = new Database(path, { timeout: 10_000 });
  const { first } = database.prepare('SELECT max("index") + 1 AS first FROM log').get();
  const numbers = `WITH RECURSIVE numbers(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM numbers LIMIT ${rounds})`;
  const [index, group] = [`${first} + n`, `n % ${PADDED_TABLES}`];
  const insert = (table, values, ...parameters) =>
    database.prepare(`${numbers} INSERT INTO ${table} SELECT ${values} FROM numbers`).run(parameters);
  insert('log', `${index}, hex(zeroblob(64)), iif(${group} = 0, ?, '{}')`, record);
  insert('rounds', `'padded-' || (${group}), 1 + n / ${PADDED_TABLES}, ${index}, '', n, 5, 500, 500`);
  insert('bets', `iif(${group} = 0, ?, 'player-' || (${group})), ${index}, 0, 100, 100, 0`, player);
  database.close();
}

/** Checks the rounds that were really played, then pages through a history of the given size. */
export async function run(stage, { rounds }) {
  const ids = tableIds(100);
  const server = await startContender('cutcard', stage, ids);
  const pace = new Pace({ commandsPerSecond: 5_000 });
  const [{ view, line }] = await seatBots(server, pace, ids);
  pace.start();
  await sleep(PLAY_MS);
  pace.stop();

  const get = (path, options) => request(`${server.url}/api/${path}`, options);
  const recordFile = join(stage.directory, 'record.json');
  await sleep(1_000);
  const { rounds: played } = await get(`tables/${view.id}/rounds`);
  const record = JSON.stringify(played[0].record);
  writeFileSync(recordFile, record);
  const verifyRoundMs = await medianMs(5, () => cutcard('verify', 'round', recordFile));
  let audited;
  const auditMs = await timeMs(async () => (audited = await cutcard('audit', server.url)));

  const headers = { authorization: `Bearer ${line.socket.auth.token}` };
  const { player } = await line.ask('me', {});
  pad(join(server.dataDir, 'history.db'), rounds, player, record);
  const timed = (path) => medianMs(SAMPLES, () => get(path, { headers }), READER_PAUSE_MS);
  return {
    verifyRoundMs,
    auditedRounds: audited.rounds,
    auditRoundsPerSecond: (1000 * audited.rounds) / auditMs,
    oneRoundMs: await timed('tables/padded-0/rounds/500'),
    newestPageMs: await timed('tables/padded-0/rounds'),
    oldestPageMs: await timed('tables/padded-0/rounds?before=60'),
    ownRoundsPageMs: await timed('me/rounds'),
  };
}
