import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { randomHex } from '../../dist/libs/store/src/random.js';
import { startContender } from '../contenders/catalog.js';
import { BUY_IN } from '../contenders/game.js';
import { inTurns, tableIds } from '../harness/crowd.js';
import { medianMs, request, timeMs } from '../harness/timing.js';
import { meter } from '../harness/usage.js';

const SAMPLES = 15;
const SETTLE_MS = 5_000;
const IDLE_MS = 20_000;

async function idlePercent(stage) {
  await sleep(SETTLE_MS);
  const used = meter(stage);
  await sleep(IDLE_MS);
  const { wallMs, serverMs, redisMs, historyMs } = used();
  return (100 * (serverMs + redisMs + historyMs)) / wallMs;
}

/** Copies of one table, with nobody playing: what they cost, and what takes longer because they are there. */
export async function run(stage, { tables, watched = false }) {
  const ids = tableIds(tables);
  const server = await startContender('cutcard', stage, ids, { kind: ids[0], guests: SAMPLES });
  if (watched) {
    await inTurns(ids, (table) => server.join(table));
    return { idlePercentOfCore: await idlePercent(stage) };
  }
  const idlePercentOfCore = await idlePercent(stage);

  const lines = await inTurns(Array(SAMPLES).fill(), () => server.connect(server.tokens.pop()));
  const readers = lines.values();
  const lobbyPageMs = await medianMs(SAMPLES, () =>
    readers.next().value.ask('lobby', { after: ids.at(-99) }),
  );
  const quickJoinMs = await medianMs(SAMPLES, () =>
    lines.pop().ask('quickJoin', { id: randomHex(8), table: ids[0], buyIn: BUY_IN }),
  );

  const token = readFileSync(join(server.dataDir, 'admin-token'), 'utf8').trim();
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const rotate = (type) =>
    timeMs(() =>
      request(`${server.url}/admin/keys/rotate`, { method: 'POST', headers, body: JSON.stringify({ type }) }),
    );
  const [rotateSigningMs, rotateMasterMs] = [await rotate('signing'), await rotate('master')];

  await stage.server.end('SIGTERM');
  const restartMs = await timeMs(async () => request(`${await server.serve()}/health/ready`));
  return { idlePercentOfCore, lobbyPageMs, quickJoinMs, rotateSigningMs, rotateMasterMs, restartMs };
}
