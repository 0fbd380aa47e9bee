import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Store } from '../../../dist/libs/store/src/store.js';
import { inTurns } from '../../harness/crowd.js';
import { CLI } from '../../harness/stage.js';
import { BUY_IN, SEATS, tableConfig } from '../game.js';
import { clientsOf } from './clients.js';

/** `cutcard serve` as shipped. Its only setting says where Redis is. */
export async function start(stage, tables, { game, scheme, kind, guests = tables.length * SEATS } = {}) {
  const dataDir = join(stage.directory, 'data');
  const redisUrl = `unix:${await stage.startRedis()}`;
  mkdirSync(dataDir, { mode: 0o700 });
  const tokens = await furnish(dataDir, redisUrl, {
    tables,
    kind,
    config: tableConfig(game, scheme),
    guests,
  });
  const serve = (port = '0') =>
    stage.startServer([CLI, 'serve', '--json', '--port', port, '--data-dir', dataDir], {
      REDIS_URL: redisUrl,
    });
  const url = await serve();
  return { url, dataDir, serve, tokens, ...clientsOf(url, tokens) };
}

/** Makes the tables and the guests before the gateway starts. Returns the guests' tokens. */
async function furnish(dataDir, redisUrl, { tables, kind, config, guests }) {
  const masterKeyFile = join(dataDir, 'master-key');
  const report = (error) => console.error(error);
  const store = await Store.open({ redisUrl, masterKeyFile, maxBacklog: Infinity, beaconChains: [], report });
  await inTurns(tables, async (id) => {
    const reply = await store.tables.submit(id, { type: 'create', kind: kind ?? id, config });
    if (!reply.ok) throw new Error(`Cannot create ${id}: ${reply.message}`);
  });
  const made = await inTurns(Array(guests).fill(), () => store.players.createGuest('Guest', 10 * BUY_IN));
  await store.close();
  return made.map(({ token }) => token);
}
