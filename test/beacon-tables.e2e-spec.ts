import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { beaconDueMs } from '#dealer/beacon';
import { readEnding, readLock } from '#protocol/read-statement';
import type { Store } from '#store/store';
import { openBackstage, openTable } from './kit/backstage.js';
import { signBeacon, startBeacon, type TestBeacon } from './kit/beacon.js';
import { closeClients, playRound, seatGuest } from './kit/players.js';
import { startRedis, type TestRedis } from './kit/redis.js';
import { startService, type TestService } from './kit/service.js';

let beacon: TestBeacon, redis: TestRedis, service: TestService, store: Store;
const env = () => ({ ...beacon.env, REDIS_URL: redis.url });

beforeAll(async () => {
  [beacon, redis] = await Promise.all([startBeacon(Array(6).fill('honest')), startRedis()]);
  service = await startService({ env: env() });
  store = await openBackstage(service, [beacon.chain]);
});
afterEach(closeClients);
afterAll(async () => {
  await Promise.all([store.close(), service.kill(), beacon.stop()]);
  await redis.stop();
});

const seat = async (id: string) => (await seatGuest(service.url, id, { beaconChains: [beacon.chain] })).table;

test('without a beacon table no relay is asked anything', async () => {
  expect((await playRound(await seat('mines'))).status).toBe('verified');
  expect(beacon.requests).toEqual([]);
});

test('both games verify under both schemes, past relays that are dead, mute or lying', async () => {
  beacon.moods.splice(0, 5, 'down', 'forging', 'silent', 'stale', 'endless');
  const plans = ['blackjack', 'mines'].flatMap((game) =>
    (['seed-hash', 'vrf'] as const).map((scheme) => ({ game, scheme, chain: beacon.chain.hash })),
  );
  const ids = await Promise.all(plans.map((plan) => openTable(store, plan)));
  const tables = await Promise.all([...ids, ...ids].map(seat));
  for (const { status, reasons, record } of await Promise.all(tables.map(playRound))) {
    expect({ status, reasons }).toEqual({ status: 'verified', reasons: [] });
    const { beaconRound, bets } = readLock(record.lock!);
    expect(bets).toHaveLength(2);
    expect(readEnding(record.result!)).toMatchObject({ beaconSignature: signBeacon(beaconRound!) });
  }
  expect(new Set(beacon.requests.map(({ relay }) => relay)).size).toBe(6);
});

test('a client bets on no chain that it does not trust', async () => {
  const { table } = await seatGuest(service.url, await openTable(store, { chain: beacon.chain.hash }));
  await expect(playRound(table)).rejects.toThrow(/beacon chain .* does not trust/);
});

test('an outage makes the round wait, also across a restart, and it ends when the beacon is back', async () => {
  beacon.moods.fill('down');
  const table = await seat(await openTable(store, { game: 'mines', chain: beacon.chain.hash }));
  const verdict = playRound(table);
  await table.until(({ round }) => round?.lock);
  const lock = table.view.round!.lock!;
  await sleep(beaconDueMs(beacon.chain, readLock(lock).beaconRound!) - Date.now() + 300);
  await service.kill();
  beacon.requests.length = 0;
  service = await startService({ env: env(), port: service.port, dataDir: service.dataDir });
  while (beacon.requests.length < 12) await sleep(50);
  expect((await store.tables.read(table.id)).state.view.round).toMatchObject({ phase: 'dealing', lock });

  beacon.moods[3] = 'honest';
  expect(await verdict).toMatchObject({ status: 'verified', record: { lock } });
});
