import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { HOUSE, STORE_FORMAT, shardOf } from '#store/layout';
import { Outbox } from '#store/outbox';
import { SetupError } from '#store/setup-error';
import { Store } from '#store/store';
import { openTable } from '../kit/backstage.js';
import { freePort, scratchDirectory } from '../kit/child.js';
import type { TestRedis } from '../kit/redis.js';
import { startNode, startReplicaOf, whileFrozen } from '../kit/replicas.js';
import { startSentinel } from '../kit/sentinel.js';
import { until } from '../kit/until.js';

const UNAVAILABLE = { ok: false, code: 'service.unavailable' };

let redis: TestRedis;
let masterKeyFile: string;
let reported: string[];
const endings: (() => Promise<unknown>)[] = [];

beforeEach(async () => {
  redis = kept(await startNode());
  masterKeyFile = join(scratchDirectory('keys'), 'master-key');
  reported = [];
});

afterEach(async () => {
  for (const end of endings.splice(0).reverse()) await end();
});

function kept<Server extends { stop(): Promise<void> }>(server: Server): Server {
  endings.push(() => server.stop());
  return server;
}

async function open(redisUrl = redis.url, replicas?: number): Promise<Store> {
  const report = (error: unknown) => reported.push(String((error as Error).cause));
  const store = await Store.open({
    redisUrl,
    replicas,
    masterKeyFile,
    maxBacklog: 1e5,
    beaconChains: [],
    report,
  });
  endings.push(() => store.close());
  return store;
}

async function expectRefusal(opening: Promise<Store>, message: string) {
  await expect(opening).rejects.toThrow(message);
  await expect(opening).rejects.toBeInstanceOf(SetupError);
}

const pause = (store: Store, table: string) =>
  store.tables.submit(table, { type: 'set-status', status: 'paused' });
const works = (store: Store, table: string) => until(async () => (await pause(store, table)).ok, 40_000);
const refuses = (store: Store, table: string) => until(async () => !(await pause(store, table)).ok);

test.each([
  ['appendonly', 'no', 'yes'],
  ['appendfsync', 'everysec', 'always'],
  ['no-appendfsync-on-rewrite', 'yes', 'no'],
  ['maxmemory-policy', 'allkeys-lru', 'noeviction'],
])('%s %s is refused at the start, and pauses a running service', async (setting, unsafe, safe) => {
  const store = await open();
  const table = await openTable(store);
  await redis.call('CONFIG', 'SET', setting, unsafe);
  const advice = `set ${setting} to ${safe} (it is ${unsafe})`;
  await expectRefusal(open(), advice);
  await refuses(store, table);
  expect(await pause(store, table)).toMatchObject(UNAVAILABLE);
  expect(reported).toContainEqual(expect.stringContaining(advice));
  await redis.call('CONFIG', 'SET', setting, safe);
  await works(store, table);
});

test('a promoted master with unsafe settings takes no write until it is put right', async () => {
  const sentinel = kept(await startSentinel());
  const store = await open(sentinel.url);
  const table = await openTable(store);
  const old = await sentinel.masterOf(0);
  for (const node of sentinel.nodes) if (node !== old) await node.call('CONFIG', 'SET', 'appendfsync', 'no');
  await sentinel.handOver(0);
  await sentinel.settled();
  await until(() => reported.some((cause) => cause.includes('set appendfsync to always')));
  expect(await pause(store, table)).toMatchObject(UNAVAILABLE);
  await (await sentinel.masterOf(0)).call('CONFIG', 'SET', 'appendfsync', 'always');
  await until(async () => (await store.tables.submit(table, { type: 'confirm' })).ok);
  expect(store.tables.peek(table)!.state!.view.status).toBe('open');
}, 180_000);

test('data of a newer format is refused', async () => {
  await open();
  const keyring: string = await redis.call('GET', HOUSE.keyring);
  await redis.call('SET', HOUSE.keyring, keyring.replace(/"format":\d+/, `"format":${STORE_FORMAT + 1}`));
  await expectRefusal(open(), `format ${STORE_FORMAT + 1}; this Cutcard reads up to ${STORE_FORMAT}`);
});

test('an address of the wrong kind is refused with its remedy', async () => {
  const node = kept(await startNode(`cluster-enabled yes\ncluster-port ${await freePort()}`));
  await expectRefusal(open(node.url), 'start REDIS_URL with redis+cluster://');
  for (const url of [
    'redis+sentinel://127.0.0.1:1',
    'redis+cluster://127.0.0.1:x',
    'redis+cluster://127.0.0.1:1,',
    'redis://:50%@127.0.0.1:1',
    'redis+cluster://:50%@127.0.0.1:1',
    'redis+cluster://:a/b@127.0.0.1:1',
    'redis+sentinel://:a#b@127.0.0.1:1/name',
  ])
    await expectRefusal(open(url), 'REDIS_URL must be');
  await node.call('CONFIG', 'SET', 'requirepass', 'right');
  await expectRefusal(open(`redis+cluster://:wrong@127.0.0.1:${node.port}`), 'WRONGPASS');
});

test('once a replica is attached, nothing is acknowledged or shown until it has it', async () => {
  const [writer, reader] = [await open(), await open()];
  const table = await openTable(writer);
  await reader.tables.follow(table);
  await reader.tables.read(table);
  // With no sweeps, the command itself is the first to meet the replica.
  await Promise.all([writer.stopJobs(), reader.stopJobs()]);
  const statuses = () => [writer, reader].map((store) => store.tables.peek(table)!.state!.view.status);
  await whileFrozen([kept(await startReplicaOf(redis))], async () => {
    expect(await pause(writer, table)).toMatchObject(UNAVAILABLE);
    await expect(reader.tables.read(table)).rejects.toMatchObject({ code: UNAVAILABLE.code });
    expect(statuses()).toEqual(['open', 'open']);
  });
  await works(writer, table);
  await reader.tables.read(table);
  expect(statuses()).toEqual(['paused', 'paused']);
});

test('a replica that breaks away, as a promoted one does, stops acknowledgements', async () => {
  const [promoted] = [kept(await startReplicaOf(redis)), kept(await startReplicaOf(redis))];
  const store = await open();
  const table = await openTable(store);
  await store.stopJobs();
  await promoted.call('REPLICAOF', 'NO', 'ONE');
  expect(await pause(store, table)).toMatchObject(UNAVAILABLE);
  await works(store, table);
});

test('a Redis that has lost its replica is refused, until the operator says that it has none', async () => {
  const replica = await startReplicaOf(redis);
  await open();
  await replica.stop();
  await expectRefusal(open(), 'set CUTCARD_REDIS_REPLICAS');
  expect(await openTable(await open(redis.url, 0))).toMatch(/^table/);
});

test('a full master with a replica still lets its outboxes be emptied', async () => {
  kept(await startReplicaOf(redis));
  const outbox = new Outbox((await open()).link);
  await redis.call('CONFIG', 'SET', 'maxmemory', '1');
  const { entries } = await outbox.read();
  await outbox.mark({ origin: 'log', entries: entries.length });
  await outbox.clear(entries);
  expect([entries.length > 0, (await outbox.read()).entries]).toEqual([true, []]);
});

test('scripts that Redis has forgotten are sent again', async () => {
  kept(await startReplicaOf(redis));
  const store = await open();
  const table = await openTable(store);
  await redis.call('SCRIPT', 'FLUSH');
  expect(await pause(store, table)).toEqual({ ok: true });
});

test('the table clock stands still while the master answers and its replica does not', async () => {
  const replica = kept(await startReplicaOf(redis));
  const store = await open();
  const clock = async () => Number(await redis.call('HGET', 'cutcard:{0}:meta', 'clock'));
  await whileFrozen([replica], async () => {
    await until(() => !store.sweeper.isReachable);
    const stoppedAt = await clock();
    await sleep(3_000);
    expect(await clock()).toBe(stoppedAt);
  });
  const stoppedAt = await clock();
  await until(async () => (await clock()) > stoppedAt);
});

test('a resting gateway fires the deadline of one that has died, and learns of its new key', async () => {
  const [dying, resting] = [await open(), await open()];
  await Promise.all([dying.stopJobs(), resting.stopJobs()]);
  const table = await openTable(dying, { clocks: { idleMs: 200 } });
  const { player } = await dying.players.createGuest('Guest', 1_000);
  await dying.transfers.buyIn({ player, name: 'Guest', commandId: 'a', asked: 'sit', table, amount: 1_000 });
  await dying.keyring.change((draft) => draft.rotate('signing'));
  const [shards] = resting.link.shardGroups;
  await until(async () => {
    await resting.sweeper.sweepDue(shards!);
    return resting.tables.peek(table)?.state?.view.seats.length === 0;
  });
  expect(resting.keyring.version).toBe(dying.keyring.version);
});

test('a gateway that was held up sets deadlines by the clock as it is now', async () => {
  const [heldUp, running] = [await open(), await open()];
  const table = await openTable(heldUp);
  await heldUp.stopJobs();
  const lastRead = heldUp.sweeper.now(shardOf(table));
  await until(() => running.sweeper.now(shardOf(table)) > lastRead + 4_000, 40_000);
  const decidedAt: number[] = [];
  heldUp.tables.on('committed', (_, entry) => decidedAt.push(entry.now));
  await pause(heldUp, table);
  expect(decidedAt[0]).toBeGreaterThan(lastRead + 2_000);
});
