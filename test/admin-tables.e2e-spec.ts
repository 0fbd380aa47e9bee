import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import { PRESETS } from '#games/blackjack/rules';
import { keysFor } from '#store/layout';
import { createRedisClient } from '#store/redis-client';
import { TestAdmin } from './kit/admin.js';
import { MINES_BET, pickOnce, Seats } from './kit/seats.js';
import { startService, type TestService } from './kit/service.js';
import { until } from './kit/until.js';

let service: TestService;
let admin: TestAdmin;
const seats = new Seats();

beforeAll(async () => {
  service = await startService();
  admin = new TestAdmin(service);
});
afterEach(() => seats.close());
afterAll(() => service.stop());

/** A guest at a new Mines table, in a locked round, with a move to make. */
async function midRound(id: string) {
  await admin.post('tables', { id, game: 'mines' });
  const { client, table } = await seats.sit(service.url, id);
  const { verdict } = await table.bet(MINES_BET);
  await table.until(() => table.turn);
  const finish = async () => {
    while (table.turn) await table.act(pickOnce(table.turn));
    return verdict;
  };
  return { client, table, verdict, finish };
}

describe('tables', () => {
  it('are made from a preset, and changed field by field from a file', async () => {
    const flags = [
      '--game',
      'blackjack',
      '--rules',
      'crypto-games',
      '--scheme',
      'seed-hash',
      '--seats',
      '3',
      '--min-bet',
      '5',
      '--move-clock',
      '20s',
    ];
    const { config } = (await admin.cli('tables', 'create', 'vip', ...flags, '--json')).json;
    expect(config).toMatchObject({
      rules: PRESETS['crypto-games'],
      entropy: 'players',
      seats: 3,
      minBet: 500,
      clocks: { moveMs: 20_000 },
    });
    const file = join(service.dataDir, 'rules.json');
    writeFileSync(file, '\ufeff{\r\n"decks": 8\r\n}\r\n');
    const changed = await admin.cli('tables', 'change', 'vip', '--rules', file, '--json');
    expect(changed.json.config).toEqual({ ...config, rules: { ...config.rules, decks: 8 } });
    const { config: mines } = await admin.patch('tables/vip', {
      game: 'mines',
      maxPayout: 900_000,
      entropy: 'beacon',
    });
    expect(mines).toMatchObject({
      rules: { size: 25, maxPayout: 900_000 },
      chain: expect.stringMatching(/^52db9ba7/),
    });
    expect((await admin.patch('tables/vip', { entropy: 'players' })).config.chain).toBeUndefined();
    expect((await admin.send('POST', '/admin/tables', { id: 'vip', game: 'mines' })).body.code).toBe(
      'table.exists',
    );
  });

  it('say so when their rules favour the player, now or after a change that waits', async () => {
    const rules = { ...PRESETS['crypto-games'], blackjackPays: '3:2' };
    const file = join(service.dataDir, 'generous.json');
    writeFileSync(file, JSON.stringify(rules));
    const warning = /Return +100\.380%\. Warning: the house has no edge/;
    const created = await admin.cli('tables', 'create', 'generous', '--game', 'blackjack', '--rules', file);
    expect(created).toMatchObject({ status: 0, stdout: expect.stringMatching(warning) });
    expect(await admin.get('tables/generous')).toMatchObject({
      returnToPlayer: expect.closeTo(1.0038, 4),
      nextReturnToPlayer: null,
    });
    const mended = await admin.cli('tables', 'change', 'generous', '--rules', 'classic');
    expect(mended.stdout).toMatch(/Return +99\.\d{3}%\n/);

    const { finish } = await midRound('turning');
    const { stdout } = await admin.cli('tables', 'change', 'turning', '--game', 'blackjack', '--rules', file);
    expect(stdout.split('From the next commitment on').map((part) => warning.test(part))).toEqual([
      false,
      true,
    ]);
    await finish();
  });

  it.each([
    [{ rules: { decks: 1 } }, 'seats'],
    [{ rules: { deck: 6 } }, 'deck is not a field'],
    [{ rules: 'vegas' }, 'rules must be'],
    [{ rules: null }, 'rules must be'],
    [{ minBet: 105 }, 'minBet'],
    [{ maxPayout: 5_000 }, 'maxPayout'],
    [{ seats: null }, 'seats'],
    [{ clocks: { betMs: 1 } }, 'clocks.betMs'],
    [{ clocks: [] }, 'clocks'],
    [{ entropy: 'beacon', chain: 'ab'.repeat(32) }, 'chain must be one that'],
    [{ name: 'a\nb' }, 'name'],
  ])('refuse the change %j', async (change, cause) => {
    expect(await admin.send('PATCH', '/admin/tables/blackjack', change)).toMatchObject({
      status: 400,
      body: { message: expect.stringContaining(cause) },
    });
  });

  it('take a change from the next commitment on, and show no secret meanwhile', async () => {
    const { table, finish } = await midRound('changing');
    await admin.patch('tables/changing', { minBet: 200 });
    const planned = await admin.patch('tables/changing', { rules: { size: 16 } });
    expect(planned).toMatchObject({
      config: { minBet: 100 },
      nextConfig: { minBet: 200, rules: { size: 16 } },
    });
    expect(Object.keys(planned).sort().join(' ')).toBe(
      'config house id kind nextConfig nextReturnToPlayer players returnToPlayer rounds seated status withheldRounds',
    );
    expect((await finish()).status).toBe('verified');
    expect(table.view.config).toEqual(planned.nextConfig);
  });

  it('finish the round when paused, and take bets again when resumed', async () => {
    const { table, finish } = await midRound('pausing');
    await admin.post('tables/pausing/pause');
    expect((await finish()).status).toBe('verified');
    await expect(table.bet(MINES_BET)).rejects.toMatchObject({ code: 'table.paused' });
    await admin.post('tables/pausing/resume');
    expect((await table.play(MINES_BET, pickOnce)).status).toBe('verified');
  });

  it('finish the round when closed, and return every stack', async () => {
    const { client, finish } = await midRound('closing');
    expect(await admin.post('tables/closing/close')).toMatchObject({ status: 'closed', seated: 1 });
    const { status, bet } = await finish();
    expect(status).toBe('verified');
    await until(async () => (await client.account()).tables.length === 0);
    const houseResult = bet!.staked - bet!.payout;
    expect((await client.account()).balance).toBe(1_000_000 - houseResult);
    const { items } = await admin.get('reports/daily?table=closing');
    expect(items).toMatchObject([{ rounds: 1, turnover: 100, houseResult }]);
    expect((await admin.send('GET', '/metrics')).body).toContain(
      `cutcard_house_result_hundredths{table="closing"} ${houseResult}\n`,
    );
  });

  it("carry quick join's copies with them", async () => {
    await admin.post('tables', { id: 'solo', game: 'mines', seats: 1 });
    await (await seats.connect(service.url)).quickJoin('solo', 1_000);
    const copy = await (await seats.connect(service.url)).quickJoin('solo', 1_000);
    const shown = () => admin.get(`tables/${copy.id}`);
    await admin.patch('tables/solo', { maxBet: 700 });
    await admin.post('tables/solo/pause');
    expect(await shown()).toMatchObject({ id: 'solo-2', status: 'paused', config: { maxBet: 700 } });
    expect((await admin.send('POST', '/admin/tables/solo-2/resume')).body.code).toBe('table.is-copy');
    await admin.post('tables/solo/resume');
    expect((await shown()).status).toBe('open');
    await admin.post('tables/solo/close');
    expect(await shown()).toMatchObject({ status: 'closed', seated: 0 });
  });
});

describe('players', () => {
  it('are played out, paid and shut out when suspended, until reinstated', async () => {
    const { client, table, verdict } = await midRound('suspending');
    const suspended = await admin.cli('players', 'suspend', client.player!, '--json');
    expect(suspended.json).toMatchObject({ suspended: true, tables: [], balance: 1_000_000 });
    expect((await verdict).reasons).toEqual([
      'you were timed out before you had had half of the time for your move',
    ]);
    await expect(table.sit(1_000)).rejects.toMatchObject({ code: 'auth.suspended' });
    await expect(seats.connect(service.url, { token: client.token })).rejects.toMatchObject({
      code: 'auth.suspended',
    });
    await admin.post(`players/${client.player}/reinstate`);
    await table.sit(1_000);
    expect((await admin.get(`players/${client.player}/rounds`)).items).toMatchObject([
      { table: 'suspending', staked: 100 },
    ]);
  });

  it('leave their seats even if the gateway that suspended them got no further', async () => {
    const { client, table } = await seats.sit(service.url, 'mines');
    const player = client.player!;
    const keys = keysFor(player);
    const redis = createRedisClient(service.redisUrl);
    await redis.connect();
    await redis.multi().hset(keys.player(player), 'suspended', 1).sadd(keys.evictions, player).exec();
    await table.until(() => !table.seat);
    await until(async () => (await redis.scard(keys.evictions)) === 0);
    redis.disconnect();
    expect((await client.account()).balance).toBe(1_000_000);
  });

  it('can be granted play chips as guests, and never withdraw them', async () => {
    const { player } = await seats.connect(service.url);
    expect(await admin.post('deposits', { player, amount: 5, idempotencyKey: 'gift' })).toMatchObject({
      kind: 'grant',
      balance: 1_000_005,
    });
    expect(
      (await admin.send('POST', '/admin/withdrawals', { player, amount: 5, idempotencyKey: 'out' })).body
        .code,
    ).toBe('player.guest');
  });

  it('are listed in pages', async () => {
    const { items } = await admin.get('players');
    const first = await admin.get('players?limit=2');
    expect([...first.items, ...(await admin.get(`players?after=${first.next}`)).items]).toEqual(items);
    expect(items.length).toBeGreaterThan(2);
  });
});

it('counts rounds, moves and connections for Prometheus', async () => {
  const read = async () => {
    const { body, headers } = await admin.send('GET', '/metrics');
    expect(headers.get('content-type')).toMatch(/^text\/plain.*version=0\.0\.4/);
    return Object.fromEntries(
      [...body.matchAll(/^(cutcard\S+) (\S+)$/gm)].map(([, name, value]) => [name, Number(value)]),
    );
  };
  const { finish } = await midRound('counted');
  const before = await read();
  await finish();
  const after = await read();
  const rounds = 'cutcard_rounds_total{game="mines"}';
  expect(after[rounds] - (before[rounds] ?? 0)).toBe(1);
  expect(after.cutcard_move_seconds_count).toBeGreaterThan(before.cutcard_move_seconds_count);
  expect(after).toMatchObject({
    cutcard_connections: 1,
    cutcard_withheld_seats_total: 0,
    cutcard_version_conflicts_total: 0,
  });
  expect(after['cutcard_key_age_seconds{type="master"}']).toBeGreaterThan(0);
});

it('keeps every one of several changes that are made to a table at once', async () => {
  await admin.post('tables', { id: 'contested', game: 'mines' });
  const changes = { name: 'Renamed', seats: 3, minBet: 200, maxBet: 900 };
  await Promise.all(
    Object.entries(changes).map(([field, value]) => admin.patch('tables/contested', { [field]: value })),
  );
  expect((await admin.get('tables/contested')).config).toMatchObject(changes);
});
