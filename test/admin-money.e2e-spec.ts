import { afterAll, afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { keysFor, keysOfShard, shardOf } from '#store/layout';
import { createRedisClient, type RedisClient } from '#store/redis-client';
import { TestAdmin } from './kit/admin.js';
import { TestOperator } from './kit/operator.js';
import { Seats } from './kit/seats.js';
import { startService, type TestService } from './kit/service.js';

let operator: TestOperator;
let service: TestService;
let admin: TestAdmin;
let redis: RedisClient;
const seats = new Seats();

beforeAll(async () => {
  operator = await TestOperator.start();
  service = await startService({ env: operator.env });
  admin = new TestAdmin(service);
  redis = createRedisClient(service.redisUrl);
  await redis.connect();
});
afterEach(() => seats.close());
afterAll(async () => {
  redis.disconnect();
  operator.stop();
  await service.stop();
});

const pay = (path: string, subject: string, amount: unknown, idempotencyKey: string) =>
  admin.send('POST', `/admin/${path}`, { subject, amount, idempotencyKey });
const playerOf = async (subject: string) => (await admin.get(`players?subject=${subject}`)).items[0];

describe('payments', () => {
  it('credits 100 concurrent copies of one deposit once, for a player who has never connected', async () => {
    const replies = await Promise.all(
      Array.from({ length: 100 }, () => pay('deposits', 'once', 500, 'once-1')),
    );
    const [{ body: first }] = replies as [any];
    expect(first).toMatchObject({ kind: 'deposit', amount: 500, balance: 500 });
    for (const reply of replies) expect(reply).toMatchObject({ status: 200, body: first });
    expect((await admin.get(`players/${first.player}/transfers`)).items).toMatchObject([
      { id: first.id, amount: 500 },
    ]);

    await pay('deposits', 'once', 1, 'once-2');
    expect(
      await admin.post('deposits', { player: first.player, amount: 500, idempotencyKey: 'once-1' }),
    ).toEqual(first);
    const client = await seats.connect(service.url, { token: await operator.token('once') });
    expect(await client.account()).toMatchObject({ player: first.player, balance: 501 });
  });

  it('takes a key for one amount, one direction and one player', async () => {
    await pay('deposits', 'keyed', 500, 'keyed');
    const others = [
      pay('deposits', 'keyed', 501, 'keyed'),
      pay('withdrawals', 'keyed', 500, 'keyed'),
      pay('deposits', 'other', 500, 'keyed'),
    ];
    for (const reply of await Promise.all(others))
      expect(reply).toMatchObject({ status: 409, body: { code: 'payment.conflict' } });
    expect((await playerOf('keyed')).balance).toBe(500);
  });

  it('matches a simple model under repeats, and never applies a refused withdrawal late', async () => {
    const order = fc.record({
      path: fc.constantFrom('deposits', 'withdrawals'),
      amount: fc.integer({ min: 1, max: 2 }),
      key: fc.nat(3),
    });
    let run = 0;
    await fc.assert(
      fc.asyncProperty(fc.array(order, { minLength: 10, maxLength: 14 }), async (orders) => {
        const subject = `model-${run++}`;
        await pay('deposits', subject, 1, subject);
        let balance = 1;
        const firsts = new Map<number, { asked: string; result: number | string }>();
        for (const { path, amount, key } of orders) {
          const next = balance + (path === 'deposits' ? amount : -amount);
          const first = firsts.get(key) ?? {
            asked: path + String(amount),
            result: next < 0 ? 'chips.insufficient' : (balance = next),
          };
          firsts.set(key, first);
          const { body } = await pay(path, subject, amount, `${subject}-${key}`);
          expect(body.code ?? body.balance).toBe(
            first.asked === path + String(amount) ? first.result : 'payment.conflict',
          );
        }
        expect((await playerOf(subject)).balance).toBe(balance);
      }),
      { seed: 4, numRuns: 10 },
    );
  });

  it('never overdraws when a withdrawal races a buy-in', async () => {
    const client = await seats.connect(service.url, { token: await operator.token('racer') });
    const table = await client.watch('mines');
    const winners = new Set();
    for (let race = 0; race < 30; race++) {
      if ((await client.account()).balance === 0) await pay('deposits', 'racer', 1_000, `race-in-${race}`);
      const [withdrawal, hasSat] = await Promise.all([
        pay('withdrawals', 'racer', 1_000, `race-out-${race}`),
        // The later the buy-in starts, the likelier the withdrawal is to win.
        new Promise((resolve) => setTimeout(resolve, (race % 10) ** 2))
          .then(() => table.sit(1_000))
          .then(
            () => true,
            () => false,
          ),
      ]);
      expect([withdrawal.status, (await client.account()).balance]).toEqual([hasSat ? 409 : 200, 0]);
      winners.add(hasSat);
      if (hasSat) await table.leave();
    }
    expect(winners.size).toBe(2);
  });

  it.each([0, -5, 1.5, '100', 1e12 + 1, null])('refuses the amount %j', async (amount) => {
    expect((await pay('deposits', 'bad', amount, 'bad')).body).toMatchObject({
      code: 'input.invalid',
      message: expect.stringContaining('amount'),
    });
  });

  it('takes chips on the command line, and refuses a comma', async () => {
    const deposit = (chips: string) =>
      admin.cli('players', 'deposit', '--subject', 'cli', '--chips', chips, '--key', 'cli', '--json');
    expect((await deposit('1,200')).status).toBe(2);
    expect((await deposit(' 1200.5 ')).json).toMatchObject({ ok: true, amount: 120_050 });
    expect((await admin.cli('players', 'show', '--subject', 'cli')).stdout).toContain('1200.50');
    expect((await pay('withdrawals', 'nobody', 1, 'nobody')).status).toBe(404);
  });
});

describe('the ledger check', () => {
  it('finds nothing wrong while buy-ins and cash-outs are on their way', async () => {
    let isChecking = true;
    const churn = Array.from({ length: 14 }, async (_, index) => {
      await pay('deposits', `churn-${index}`, 1_000, `churn-${index}`);
      const client = await seats.connect(service.url, { token: await operator.token(`churn-${index}`) });
      // Two tables of seven seats, so that some buy-ins are refused and refunded.
      const table = await client.watch(index < 10 ? 'mines' : 'blackjack');
      let moves = 0;
      while (isChecking || moves === 0)
        moves += await table
          .sit(500)
          .then(() => table.leave())
          .then(
            () => 1,
            () => 0,
          );
    });
    const reports = [];
    for (let check = 0; check < 25; check++) reports.push(await admin.get('ledger/check'));
    isChecking = false;
    await Promise.all(churn);
    expect(reports.flatMap(({ problems }) => problems)).toEqual([]);
  });

  const atMines = keysFor('mines').accounts;
  it.each([
    ['shard-sum', keysOfShard(3).accounts, { 'wallet:planted': 1 }, 'shard 3 sum to 1'],
    ['negative-wallet', keysOfShard(3).accounts, { 'wallet:planted': -1, outside: 1 }, 'planted holds -1'],
    ['table', atMines, { 'table:mines': 1, outside: -1 }, 'table mines holds 0'],
    ['table', keysFor('ghost').accounts, { 'table:ghost': 7, outside: -7 }, 'account says 7'],
    ['transfers', atMines, { 'to:5': 1, outside: -1 }, `from shard ${shardOf('mines')} to shard 5`],
    [
      'transfers',
      atMines,
      { 'from:5': -1, 'wallet:planted': 1 },
      `from shard 5 to shard ${shardOf('mines')}`,
    ],
  ])('catches one hundredth planted: %s, %s %j', async (kind, accounts, changes, cause) => {
    const plant = (sign: number) =>
      Promise.all(
        Object.entries(changes).map(([account, by]) => redis.hincrby(accounts, account, sign * by)),
      );
    await plant(1);
    const report = await admin.get('ledger/check');
    await plant(-1);
    expect(report).toMatchObject({
      ok: false,
      problems: [{ kind, message: expect.stringContaining(cause) }],
    });
    expect((await admin.get('ledger/check')).ok).toBe(true);
  });

  it('catches an account that should not exist, and exits with status 1', async () => {
    await redis.hset(atMines, 'slush', 0);
    const checked = await admin.cli('ledger', 'check', '--json');
    await redis.hdel(atMines, 'slush');
    expect(checked).toMatchObject({ status: 1, json: { ok: false, problems: [{ kind: 'account' }] } });
  });
});
