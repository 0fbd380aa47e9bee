import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { io } from 'socket.io-client';
import { TestAdmin } from '../kit/admin.js';
import { startBalancer } from '../kit/balancer.js';
import { closeClients, playRound, quickest, seatGuest, smallBet } from '../kit/players.js';
import { startRedis, type TestRedis } from '../kit/redis.js';
import { startService } from '../kit/service.js';
import { until } from '../kit/until.js';
import { Crowd } from './crowd.js';
import { readinessOf, Site } from './site.js';

const TIMEOUT_MS = 180_000;

let redis: TestRedis;
let site: Site;

beforeAll(async () => {
  redis = await startRedis();
  site = await new Site(redis.url).open(2);
}, TIMEOUT_MS);

afterEach(closeClients);

afterAll(async () => {
  await site.close();
  await redis.stop();
});

async function openTable(id: string, settings: object): Promise<string> {
  await new TestAdmin(site.gateways[0]!).post('tables', { id, ...settings });
  return id;
}

test('players of one table on different gateways play the same rounds', async () => {
  const id = await openTable('spread', { game: 'blackjack' });
  const players = await Promise.all([0, 1, 0, 1].map((index) => seatGuest(site.gateways[index]!.url, id)));
  for (let round = 0; round < 5; round++) {
    const verdicts = await Promise.all(players.map(({ table }) => playRound(table)));
    expect(verdicts.map(({ status }) => status)).toEqual(Array(4).fill('verified'));
    expect(new Set(verdicts.map(({ record }) => record.result)).size).toBe(1);
  }
});

test(
  'an outage longer than the move clock pauses play with a code, and times nobody out',
  async () => {
    const moveMs = 6_000;
    const id = await openTable('outage', { game: 'mines', clocks: { moveMs } });
    const { table } = await seatGuest(site.url, id);
    const stock = io(site.url, { transports: ['websocket'], forceNew: true });
    await stock.emitWithAck('watch', { table: id });
    const notice = new Promise((resolve) => stock.once('unavailable', resolve));
    const { verdict } = await table.bet(smallBet(table));
    await table.until(() => table.turn);

    await redis.kill();
    expect(await stock.emitWithAck('watch', { table: id })).toMatchObject({ code: 'service.unavailable' });
    expect(await notice).toEqual({ code: 'service.unavailable', tables: [id] });
    expect(await readinessOf(site.gateways[0]!)).toBe(503);
    await sleep(moveMs / 2);
    await redis.restart();
    await site.ready();

    await until(async () => (await stock.emitWithAck('watch', { table: id })).ok);
    stock.close();
    const { event } = await table.act('pick:0');
    expect(event).toBeDefined();
    await table.leave();
    expect((await verdict).record.result).toContain('"moves":[{"seat":0,"move":"pick:0"}');
  },
  TIMEOUT_MS,
);

test(
  'a waiting player moves off a gateway that alone has lost Redis',
  async () => {
    const toRedis = await startBalancer([redis.port]);
    const env = { REDIS_URL: `redis://127.0.0.1:${toRedis.port}`, DATABASE_URL: site.postgres.url };
    const unlucky = await startService({ dataDir: site.gateways[0]!.dataDir, env });
    const front = await startBalancer([unlucky.port]);
    const id = await openTable('cut-off', { game: 'blackjack', clocks: { revealMs: 60_000 } });
    const [waiting, other] = [await seatGuest(front.url, id), await seatGuest(site.url, id)];
    const played = waiting.table.play(smallBet(waiting.table), quickest);
    await other.table.until(({ round }) => round?.bets.length);

    front.use([site.gateways[0]!.port]);
    await toRedis.stop();
    const verdicts = await Promise.all([played, playRound(other.table)]);
    expect(verdicts).toMatchObject(Array(2).fill({ status: 'verified', bet: { withheld: false } }));
    await Promise.all([unlucky.kill(), front.stop()]);
  },
  TIMEOUT_MS,
);

test(
  'in a rolling restart readiness drops first, clients move, and no round suffers',
  async () => {
    const crowd = new Crowd(site.url, 50);
    try {
      await crowd.gather(12);
      for (const gateway of [...site.gateways]) {
        await crowd.playsOn(1);
        const stopped = gateway.stop();
        await until(async () => (await readinessOf(gateway)) === 503);
        expect(await stopped).toBe(0);
        await site.replace(gateway);
      }
      await crowd.leave();
    } finally {
      crowd.close();
    }
    expect(crowd.problems).toEqual([]);
    const marred = crowd.verdicts.filter(
      ({ status, record }) => status !== 'verified' || record.result!.includes('"timeout"'),
    );
    expect(marred).toEqual([]);
    expect(crowd.verdicts.filter(({ bet }) => bet?.withheld)).toEqual([]);
  },
  TIMEOUT_MS,
);
