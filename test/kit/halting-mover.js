// Moves one batch with the built libraries, and signals itself at the step that it is told to.
import { writeSync } from 'node:fs';
import { openDatabase } from '#history/database';
import { Mover } from '#history/mover';
import { askDirectly } from '#history/operations';
import { Keyring } from '#store/keyring';
import { Link } from '#store/link';
import { MasterKeyFile } from '#store/master-keys';
import { Outbox } from '#store/outbox';
import { createRedisClient } from '#store/redis-client';

const { redisUrl, masterKeyFile, place, haltAt, signal } = JSON.parse(process.argv[2]);
const redis = createRedisClient(redisUrl);
await redis.connect();
const link = new Link(redis, 0);
const keyring = new Keyring(link, new MasterKeyFile(masterKeyFile));
await keyring.open();
const database = await openDatabase(place);
const outbox = new Outbox(link);

let steps = 0;
function step(name, result) {
  if (++steps === haltAt || name === haltAt) {
    writeSync(1, `halted after ${name}\n`);
    process.kill(process.pid, signal);
  }
  return result;
}

const afterEachWrite = {
  transformQuery: ({ node, queryId }) => ((queryId.table = node.into?.table.identifier.name), node),
  transformResult: async ({ result, queryId }) => (queryId.table ? step(queryId.table, result) : result),
};
const exclusively = async (work) =>
  step('commit', await database.exclusively((sql) => work(step('begin', sql).withPlugin(afterEachWrite))));
const stepping = {
  read: async () => step('read', await outbox.read()),
  mark: async (mark) =>
    mark.entries > 0 && steps > 0 ? step('mark', await outbox.mark(mark)) : outbox.mark(mark),
  clear: async (entries) => step('clear', await outbox.clear(entries)),
};

await new Mover(stepping, keyring, askDirectly({ ...database, exclusively }), console.log).move().then(
  () => console.log('finished'),
  (error) => console.log(`failed: ${error.message}`),
);
process.exit();
