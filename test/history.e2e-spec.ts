import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import { Redis } from 'ioredis';
import { readCheckpoint, verifyCheckpoint } from '#audit/checkpoint';
import { entryLeafHash } from '#audit/log-entry';
import { verifyConsistency, verifyInclusion } from '#audit/merkle-proof';
import { openDatabase } from '#history/database';
import { KeyChain } from '#protocol/key-chain';
import { readEnding } from '#protocol/read-statement';
import type { Result } from '#protocol/statements';
import { keysFor } from '#store/layout';
import { Store } from '#store/store';
import { freePort } from './kit/child.js';
import { runCli } from './kit/cli.js';
import { newPlace } from './kit/history.js';
import { House } from './kit/house.js';
import { startPostgres, type TestPostgres } from './kit/postgres.js';
import { startRedis } from './kit/redis.js';
import { fileOf } from './kit/saved-log.js';
import { startService, type ServiceOptions, type TestService } from './kit/service.js';

let postgres: TestPostgres;
const started: { stop(): Promise<unknown> }[] = [];

beforeAll(async () => {
  postgres = await startPostgres();
}, 300_000);
afterAll(() => postgres.stop());
afterEach(async () => {
  for (const running of started.splice(0).reverse()) await running.stop();
});

async function serve(options: ServiceOptions) {
  const service = await startService(options);
  started.push(service);
  return service;
}

const onPostgres = async () => ({ DATABASE_URL: ((await newPlace(postgres.url)) as { url: string }).url });
const hashesOf = ({ proof }: { proof: string[] }) => proof.map((hash) => Buffer.from(hash, 'base64'));

async function get({ url }: TestService, path: string, token?: string) {
  const response = await fetch(`${url}/api/${path}`, {
    headers: token ? { authorization: `Bearer ${token}` } : {},
  });
  const text = await response.text();
  const isJson = response.headers.get('content-type')?.startsWith('application/json');
  return { status: response.status, text, json: isJson ? JSON.parse(text) : undefined };
}

async function play({ url }: TestService, rounds: number, table = 'blackjack') {
  const file = fileOf('');
  const flags = ['--url', url, '--players', '2', '--rounds', `${rounds}`, '--table', table, '--save', file];
  const { json } = await runCli(['bots', ...flags, '--json']);
  expect(json).toMatchObject({ failed: 0, chipsMatch: true });
  return {
    file,
    records: readFileSync(file, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  };
}

const openStore = ({ redisUrl, dataDir }: TestService, maxBacklog = 1e6) =>
  Store.open({
    redisUrl,
    masterKeyFile: join(dataDir, 'master-key'),
    maxBacklog,
    beaconChains: [],
    report: () => undefined,
  });

describe.each(['SQLite', 'PostgreSQL'])('a service on %s', (kind) => {
  const environment = () => (kind === 'SQLite' ? Promise.resolve({}) : onPostgres());

  test('publishes its rounds with proofs, and passes the audit after a rotation and a kill', async () => {
    const env = await environment();
    let service = await serve({ env });
    const first = await play(service, 3);
    const earlier = (await get(service, 'log/checkpoint')).text;
    expect((await get(service, 'tables/blackjack/rounds/2')).json).toEqual(first.records[1]);
    expect((await get(service, 'tables/blackjack/rounds?before=3&limit=1')).json).toMatchObject({
      rounds: [{ round: 2, record: first.records[1] }],
      next: 2,
    });

    const store = await openStore(service);
    const rotated = await store.keyring.change((draft) => draft.rotate('signing'));
    await store.close();
    const keys = new KeyChain();
    keys.extend(store.keyring.keys.statements);
    expect(verifyCheckpoint((await get(service, 'log/checkpoint')).text, keys).signingKey).toBe(rotated.name);

    await play(service, 2, 'mines');
    await service.kill();
    service = await serve({ env, dataDir: service.dataDir });
    const { json: shown } = await get(service, 'tables/blackjack/rounds/2/proof');
    const head = verifyCheckpoint(shown.checkpoint, keys);
    expect(verifyInclusion(entryLeafHash(first.records[1]), shown.index, head, hashesOf(shown))).toBe(true);
    expect((await get(service, `log/inclusion?index=${shown.index}&size=${head.size}`)).json.proof).toEqual(
      shown.proof,
    );
    const older = readCheckpoint(earlier);
    const { json: growth } = await get(service, `log/consistency?from=${older.size}&to=${head.size}`);
    expect(verifyConsistency(older, head, hashesOf(growth))).toBe(true);

    const saved = fileOf('');
    const flags = ['--since', fileOf(earlier), '--receipts', first.file, '--json'];
    const live = await runCli(['audit', `${service.url}/`, '--save', saved, ...flags]);
    expect(live.json).toMatchObject({
      ok: true,
      extends: older.size,
      receipts: { matched: first.records.length },
    });
    expect(live.json.tables.find(({ table }: any) => table === 'mines').bets).toBe(4);
    expect((await runCli(['audit', saved, ...flags])).json).toEqual(live.json);
  });

  test('refuses to start on a database of a later version', async () => {
    const env: { DATABASE_URL?: string } = await environment();
    const service = await serve({ env });
    await service.stop();
    const file = join(service.dataDir, 'history.db');
    if (kind === 'SQLite') expect(statSync(file).mode & 0o777).toBe(0o600);
    const { sql } = await openDatabase(env.DATABASE_URL ? { url: env.DATABASE_URL } : { file });
    await sql.updateTable('cutcard').set({ version: 99 }).execute();
    await sql.destroy();
    await expect(serve({ env, dataDir: service.dataDir })).rejects.toThrow(/status 2:[^]*is of version 99/);
  });
});

test("a player sees their own rounds and transfers and nobody else's, and bad requests are named", async () => {
  const service = await serve({});
  await play(service, 1);
  const guest: any = await (await fetch(`${service.url}/api/guests`, { method: 'POST' })).json();
  expect((await get(service, 'me/transfers', guest.token)).json).toMatchObject({
    transfers: [{ kind: 'grant', player: guest.player }],
    next: null,
  });
  expect((await get(service, 'me/rounds', guest.token)).json).toEqual({ rounds: [], next: null });
  const store = await openStore(service);
  const record = new House().play({ table: 'own', lock: (lock) => (lock.bets[1].player = guest.player) });
  await store.link.redis.xadd(keysFor('own').outbox, '*', 'record', JSON.stringify(record));
  await store.close();
  expect((await get(service, 'me/rounds', guest.token)).json.rounds).toMatchObject([
    { table: 'own', round: 1, withheld: false, ...(readEnding(record.result) as Result).payouts[1] },
  ]);
  expect((await get(service, 'tables/mines/rounds')).json).toEqual({ rounds: [], next: null });
  expect(await get(service, 'log/entries?start=9999')).toMatchObject({ status: 200, text: '' });

  for (const [path, status, cause] of [
    ['me/rounds', 401, 'auth.required'],
    ['me/transfers', 401, 'auth.required'],
    ['tables/blackjack/rounds/99', 404, 'round.not-found'],
    ['tables/absent/rounds', 404, 'table.not-found'],
    ['tables/a%00b/rounds/1', 400, 'table must be'],
    ['tables/blackjack/rounds/1e0', 400, 'round must be a whole number'],
    ['tables/blackjack/rounds?limit=201', 400, 'from 1 to 200'],
    ['tables/blackjack/rounds?before=', 400, 'before must be'],
    ['log/entries?start=99999999999999999999', 400, 'start must be'],
    ['log/inclusion?index=2&size=2', 400, 'below size'],
    ['log/inclusion?index=0&size=9999', 400, 'fewer than 9999'],
    ['log/consistency?from=2&to=1', 400, 'not be above'],
    ['log/consistency?from=1', 400, 'to must be'],
  ] as const) {
    expect({ path, ...(await get(service, path)) }).toMatchObject({
      path,
      status,
      text: expect.stringContaining(cause),
    });
  }
});

test('with SQL down the service starts and plays up to its backlog, then waits, and loses nothing', async () => {
  const env = { ...(await onPostgres()), CUTCARD_MAX_BACKLOG: '20' };
  await postgres.kill();
  const service = await serve({ env });
  await play(service, 2);
  for (const path of ['tables/blackjack/rounds/1', 'log/checkpoint']) {
    expect(await get(service, path)).toMatchObject({ status: 503, json: { code: 'service.no-history' } });
  }
  const store = await openStore(service);
  started.push({ stop: () => store.close() });
  await Promise.all(Array.from({ length: 20 }, () => store.players.createGuest('Filler', 100)));
  await sleep(500);
  const waiting = play(service, 2);
  const table = async () => (await store.tables.read('blackjack')).state;
  while ((await table()).view.seats.length < 2) await sleep(50);
  const { rounds } = (await table()).totals;
  await sleep(500);
  expect((await table()).totals.rounds).toBe(rounds);

  await postgres.restart();
  await waiting;
  const { json } = await runCli(['audit', service.url, '--json']);
  expect(json).toMatchObject({ ok: true, rounds: (await table()).totals.rounds, tables: [{ bets: 8 }] });
});

test('at twice the backlog, buy-ins and new guests wait too, and a seated player can still leave', async () => {
  const DATABASE_URL = `postgres://nobody@127.0.0.1:${await freePort()}/down`;
  const service = await serve({ env: { DATABASE_URL, CUTCARD_MAX_BACKLOG: '10' } });
  const store = await openStore(service, 10);
  started.push({ stop: () => store.close() });
  const { player, name } = await store.players.createGuest('Guest', 1_000);
  const sit = (commandId: string) =>
    store.transfers.buyIn({ player, name, commandId, asked: 'sit', table: 'mines', amount: 500 });
  const first = await sit('first');
  await Promise.all(Array.from({ length: 20 }, () => store.players.createGuest('Filler', 100)));
  await store.sweeper.sweepAll();

  expect([first.ok, await sit('first')]).toEqual([true, first]);
  await store.tables.submit('mines', { type: 'leave', player, sent: { id: 'leave', table: 'mines' } });
  await store.transfers.settled();
  expect(await sit('second')).toMatchObject({ code: 'service.backlog' });
  expect(await store.players.account(player)).toMatchObject({ balance: 1_000, tables: [] });
  // The gateway has had no part in this, so it learns of it at a resting sweep.
  await sleep(2_000);
  const response = await fetch(`${service.url}/api/guests`, { method: 'POST' });
  expect(await response.json()).toMatchObject({ code: 'service.backlog' });
});

test('gateways that share their stores sign one history, and one with its own database is refused', async () => {
  const redis = await startRedis();
  started.push(redis);
  const env = { ...(await onPostgres()), REDIS_URL: redis.url };
  const one = await serve({ env });
  const other = await serve({ env, dataDir: one.dataDir });
  await Promise.all([play(one, 8), play(other, 8, 'mines')]);
  const checkpoint = (await get(one, 'log/checkpoint')).text;
  expect((await runCli(['audit', other.url, '--json'])).json).toMatchObject({ ok: true, checkpoint });
  await expect(serve({ env: { REDIS_URL: redis.url }, dataDir: one.dataDir })).rejects.toThrow(
    'need the same DATABASE_URL',
  );
});

test('a gateway on Redis Cluster moves every shard', async () => {
  const bus = ['--cluster-port', `${await freePort()}`, '--cluster-announce-ip', '127.0.0.1'];
  const redis = await startRedis({ args: ['--cluster-enabled', 'yes', ...bus] });
  started.push(redis);
  const node = new Redis(redis.url);
  await node.call('CLUSTER', 'ADDSLOTSRANGE', 0, 16383);
  while (!(await node.cluster('INFO')).includes('cluster_state:ok')) await sleep(50);
  node.disconnect();
  const service = await serve({ env: { REDIS_URL: `redis+cluster://127.0.0.1:${redis.port}` } });
  const [{ file }] = await Promise.all([play(service, 3, 'mines'), play(service, 3)]);
  const { json } = await runCli(['audit', service.url, '--receipts', file, '--json']);
  expect(json).toMatchObject({ ok: true, tables: [{ bets: 6 }, { bets: 6 }] });
});
