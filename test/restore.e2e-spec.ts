import { readdirSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import { openDatabase } from '#history/database';
import { readPulse } from '#history/pulse';
import { sha256Hex } from '#primitives';
import { VERSIONS_SKIPPED } from '#store/sealed-keyring';
import { TestAdmin } from './kit/admin.js';
import { newPlace, openRig } from './kit/history.js';
import { TestOperator } from './kit/operator.js';
import { startPostgres, type TestPostgres } from './kit/postgres.js';
import { startRedis } from './kit/redis.js';
import { copyRedisFolder, Premises, statementOf, stopAll, stopLater } from './kit/restoring.js';
import { deal, dealUntilTurn, finish, PlainClient } from './kit/socket.js';
import { until } from './kit/until.js';

const GUEST_CHIPS = 1_000_000;
const BUY_IN = 100_000;

let postgres: TestPostgres;
beforeAll(async () => void (postgres = await startPostgres()));
afterAll(() => postgres.stop());
afterEach(stopAll);

const onPostgres = async () => ({ DATABASE_URL: ((await newPlace(postgres.url)) as { url: string }).url });
const play = async (player: PlainClient) => finish([player], await deal([player]));
const worth = (player: PlainClient) => GUEST_CHIPS - BUY_IN + player.seat!.stack;

async function sitAgain({ service }: Premises, { guest }: PlainClient, table: string) {
  const player = new PlainClient(service.url, guest);
  expect(await player.send('sit', { id: 'again', table, buyIn: 1_000 })).toMatchObject({ ok: true });
  return player;
}

/** Each takes a copy now, and gives the way to put it back after a crash. */
const WAYS_BACK: Record<string, (house: Premises) => Promise<() => Promise<unknown>>> = {
  async 'the command, after Redis was lost'(house) {
    const file = await house.backUp();
    return async () => {
      await house.service.stop();
      rmSync(join(house.dataDir, 'redis'), { recursive: true });
      expect(await house.restore(file)).toMatchObject({ history: 'kept' });
    };
  },
  'an old Redis folder'(house) {
    const putBack = copyRedisFolder(join(house.dataDir, 'redis'));
    return Promise.resolve(async () => {
      await house.service.stop();
      putBack();
    });
  },
};

describe.each([
  ['SQLite', () => Promise.resolve({})],
  ['PostgreSQL', onPostgres],
])('with %s', (_, newDatabase) => {
  test.each(Object.keys(WAYS_BACK))('a published server seed is worth nothing after %s', async (way) => {
    const house = await new Premises(await newDatabase()).start();
    const cheat = await PlainClient.seated(house.service.url, 'blackjack');
    await play(cheat);
    const open = cheat.view.round!;
    const goBack = await WAYS_BACK[way]!(house);
    await play(cheat);
    const { serverSeed } = statementOf(cheat.view.previous!.record.result);
    expect(sha256Hex(serverSeed)).toBe(statementOf(open.commitment).serverSeedHash);
    const newcomer = await PlainClient.seated(house.service.url, 'mines');
    await Promise.all([play(cheat), play(newcomer)]);
    const table = await house.admin.get('tables/blackjack');
    await house.admin.get('trail');
    await goBack();

    await house.start();
    expect(await house.balance(cheat.guest!.player)).toBe(worth(cheat));
    expect(await house.balance(newcomer.guest!.player)).toBe(worth(newcomer));
    expect(await house.admin.get('tables/blackjack')).toMatchObject({
      rounds: 3,
      house: table.house,
      seated: 0,
    });
    const back = await sitAgain(house, cheat, 'blackjack');
    const stale = back.betMessage({ round: open.number, commitment: open.commitmentHash });
    expect(await back.send('bet', stale)).toMatchObject({ code: 'round.not-current' });
    expect(back.view.round!.number).toBeGreaterThan(open.number + 1);
    await Promise.all([play(back), play(await sitAgain(house, newcomer, 'mines'))]);
    expect(statementOf(back.view.previous!.record.result).serverSeed).not.toBe(serverSeed);
    await house.expectSound(1);

    await house.service.stop();
    await (await house.start()).expectSound(1);
  });

  test('a backup and the master key bring everything back in a new place, and open rounds end without a choice', async () => {
    const house = await new Premises(await newDatabase()).start();
    const { url } = house.service;
    const seat = (table: string) => PlainClient.seated(url, table);
    const [playing, locked, betting] = await Promise.all([
      seat('blackjack'),
      seat('mines'),
      seat('blackjack-vrf'),
    ]);
    await seat('blackjack-vrf');
    await play(playing);
    const round = await dealUntilTurn([playing]);
    const before = worth(playing);
    for (const player of [locked, betting]) await player.send('bet', player.betMessage());
    const checkpoint = (await house.admin.send('GET', '/api/log/checkpoint')).body;
    const file = await house.backUp();
    await finish([playing], round);
    await house.crash();

    const next = house.elsewhere(await newDatabase());
    expect(await next.restore(file)).toMatchObject({
      history: 'loaded',
      tables: 3,
      endedRounds: 3,
      warnings: [],
    });
    await next.start();
    const { result } = await next.record('blackjack', round);
    expect(result).toMatchObject({ cutShort: 'restored', moves: [{ move: 'stand', timeout: true }] });
    expect(await next.balance(playing.guest!.player)).toBe(before + Number(result.payouts[0].payout));
    expect((await next.record('mines', 1)).result).toMatchObject({ cutShort: 'restored', seeds: [null] });
    expect((await next.record('blackjack-vrf', 1)).result).toMatchObject({ reason: 'restored' });
    for (const { guest } of [locked, betting]) expect(await next.balance(guest!.player)).toBe(GUEST_CHIPS);
    expect(await next.admin.get('tables/mines')).toMatchObject({ rounds: 1, withheldRounds: 1, house: 0 });
    const origin = checkpoint.split('\n')[0];
    expect((await next.admin.send('GET', '/api/log/checkpoint')).body).toContain(origin);
    await next.expectSound(1);
  });

  test('a database that fails in the middle of a backup or a restore is named, and leaves no file', async () => {
    const house = await new Premises(await newDatabase()).start();
    const file = await house.backUp();
    await house.service.stop();
    const url = house.env.DATABASE_URL;
    const { sql } = await openDatabase(url ? { url } : { file: join(house.dataDir, 'history.db') });
    await sql.schema.dropTable('trail').execute();
    await sql.destroy();
    const failure = {
      status: 2,
      stderr: expect.stringMatching(/^error: the history database failed: .*trail.*\n$/),
    };
    expect(await house.run('backup', `${file}.2`)).toMatchObject(failure);
    expect(await house.run('restore', file, '--force')).toMatchObject(failure);
    expect(readdirSync(dirname(file))).toEqual([basename(file)]);
  });
});

test('a trial restore into the database of a running service is refused, and publishes no live seed', async () => {
  const house = await new Premises(await onPostgres()).start();
  const file = await house.backUp();
  expect(await house.elsewhere().run('restore', file)).toMatchObject({
    status: 2,
    json: { error: expect.stringContaining('is using this history database') },
  });
  expect((await house.admin.send('GET', '/api/tables/blackjack/rounds/1')).status).toBe(404);
  await play(await PlainClient.seated(house.service.url, 'blackjack'));
  await house.expectSound(0);

  // A database of its own does not take over the running gateway's pulse, which every start would listen for.
  const trial = house.elsewhere({});
  await trial.restore(file);
  const { sql } = await openDatabase({ file: join(trial.dataDir, 'history.db') });
  expect(await readPulse(sql).finally(() => sql.destroy())).toBeNull();
});

test.each([
  ['as it is now', 0],
  ['from an earlier time', 1],
])(
  "a copy of a running service's Redis, %s, is served only once that service has gone",
  async (_, roundsSince) => {
    const [live, copy] = [stopLater(await startRedis()), stopLater(await startRedis())];
    const house = await new Premises({ ...(await onPostgres()), REDIS_URL: live.url }).start();
    const player = await PlainClient.seated(house.service.url, 'blackjack');
    const locked = await dealUntilTurn([player]);
    await house.admin.get('trail');
    await copy.kill();
    copyRedisFolder(live.directory)(copy.directory);
    await copy.restart();
    if (roundsSince > 0) await finish([player], locked);

    const trial = house.elsewhere({ ...house.env, REDIS_URL: copy.url });
    expect(await trial.run('serve', '--port', '0')).toMatchObject({
      status: 2,
      json: { error: expect.stringContaining('with another Redis are using this history database') },
    });
    if (roundsSince === 0) await finish([player], locked);
    await house.expectSound(0);
    await house.crash();
    await (await trial.start()).expectSound(1);
  },
);

test("a backup from the time of guests lets none back in beside an operator's chips", async () => {
  const operator = stopLater(await TestOperator.start());
  const guests = await new Premises().start();
  const goBack = await WAYS_BACK['the command, after Redis was lost']!(guests);
  await guests.service.stop();
  const paying = await new Premises(operator.env, guests.dataDir).start();
  await paying.admin.post('deposits', { subject: 'first', amount: 700, idempotencyKey: 'a' });
  await paying.admin.get('trail');
  await paying.service.stop();
  await goBack();

  await expect(guests.start()).rejects.toThrow('has used operator sign-in');
  expect((await (await paying.start()).admin.get('tables/blackjack')).config.entropy).toBe('beacon');
});

test.each(Object.keys(WAYS_BACK))(
  'payments, keys, tables and bans since the backup outlast %s',
  async (way) => {
    const operator = stopLater(await TestOperator.start());
    const house = await new Premises(operator.env).start();
    const pay = (kind: string, subject: string, amount: number, idempotencyKey: string) =>
      house.admin.post(kind, { subject, amount, idempotencyKey });
    const { player: early } = await pay('deposits', 'early', 5_000, 'a');
    const cashier = await house.admin.post('tokens', { name: 'cashier', role: 'cashier' });
    const goBack = await WAYS_BACK[way]!(house);

    const withdrawal = await pay('withdrawals', 'early', 2_000, 'b');
    const deposit = await pay('deposits', 'late', 700, 'c');
    await house.admin.post(`players/${early}%0D/suspend`);
    await house.admin.post('tokens/cashier/revoke');
    await house.admin.post('tables', { id: 'mines-100', game: 'mines', maxBet: 900 });
    const signing = (await house.admin.get('keys')).items.find((key: any) => key.type === 'signing');
    await house.admin.post(`keys/${signing.id}/revoke`);
    expect((await house.admin.cli('keys', 'rotate', 'master')).status).toBe(0);
    const keys = (await house.admin.get('keys')).items;
    const history = await house.admin.send('GET', `/admin/players/${deposit.player}/transfers`);
    expect(history.body.items).toEqual([expect.not.objectContaining({ subject: 'late' })]);
    await goBack();

    await house.start();
    expect(await pay('withdrawals', 'early', 2_000, 'b')).toEqual(withdrawal);
    expect(await pay('deposits', 'late', 700, 'c')).toEqual(deposit);
    await expect(pay('deposits', 'late', 701, 'c')).rejects.toThrow('payment.conflict');
    expect(await house.admin.get(`players/${early}`)).toMatchObject({ balance: 3_000, suspended: true });
    const late = new PlainClient(house.service.url, {
      player: deposit.player,
      token: await operator.token('late'),
    });
    expect(await late.send('sit', { id: 'sit', table: 'mines', buyIn: 700 })).toMatchObject({ ok: true });
    expect((await new TestAdmin(house.service, cashier.token).send('GET', '/admin/me')).status).toBe(401);
    expect((await house.admin.get('keys')).items).toEqual(keys);
    expect(await house.admin.get('tables/mines-100')).toMatchObject({
      status: 'closed',
      config: { maxBet: 900 },
    });
    await house.admin.post('tables/mines-100/resume');
    await house.admin.post('tables/mines-100/close');
    expect((await house.record('mines-100', 3)).result).toMatchObject({ reason: 'table-closed' });
    const notice = (await house.admin.get('trail')).items.find(({ action }: any) => action === 'restore');
    expect(notice.details.warnings).toEqual([
      expect.stringContaining('table mines-100'),
      expect.stringContaining('tables.create "mines-100"'),
    ]);
    await house.expectSound(1);
  },
);

test('running gateways mend an old Redis once, and take no command until SQL can be asked', async () => {
  const redis = stopLater(await startRedis());
  const one = await new Premises({ ...(await onPostgres()), REDIS_URL: redis.url }).start();
  const other = await new Premises(one.env, one.dataDir).start();
  const player = await PlainClient.seated(other.service.url, 'blackjack');
  const locked = await dealUntilTurn([player]);
  const putBack = copyRedisFolder(redis.directory);
  await finish([player], locked);
  await play(player);
  const chips = worth(player);
  await one.admin.get('trail');
  await Promise.all([postgres.kill(), redis.kill()]);
  putBack();
  await redis.restart();

  await until(() => other.service.output().includes('play waits until it can be compared'));
  const replayed = player.message({ round: locked, move: 'hit' });
  expect(await player.send('act', replayed)).toMatchObject({ code: 'service.unavailable' });
  await postgres.restart();
  await until(async () => (await player.send('act', replayed)).code === 'round.not-current');
  await until(() => player.view.seats.length === 0);
  expect(await one.balance(player.guest!.player)).toBe(chips);
  await play(await sitAgain(one, player, 'blackjack'));
  await other.expectSound(1);
});

test('entries that a stalled gateway read before a restore stay out of the history', async () => {
  const rig = await openRig(stopLater(await startRedis()).url, await newPlace());
  stopLater({ stop: () => rig.close() });
  await rig.drain();
  const mark = await rig.ask('logState');
  await rig.play();
  const keyring = `${rig.keyring.version + VERSIONS_SKIPPED}-restored\n{}`;
  await rig.ask('storeDelivery', { entries: [], keyStatements: [], keyring, mark });
  await expect(rig.drain()).rejects.toThrow('read before a restore');
  expect(await rig.ask('logState')).toEqual(mark);
});
