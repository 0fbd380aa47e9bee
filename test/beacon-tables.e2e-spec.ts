import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { beaconDueMs, QUICKNET } from '#dealer/beacon';
import { readEnding, readLock } from '#protocol/read-statement';
import type { Store } from '#store/store';
import { TestAdmin } from './kit/admin.js';
import { openBackstage, openTable } from './kit/backstage.js';
import { signBeacon, startBeacon, type TestBeacon } from './kit/beacon.js';
import { closeClients, playRound, seatGuest } from './kit/players.js';
import { startRedis, type TestRedis } from './kit/redis.js';
import { startService, type TestService } from './kit/service.js';
import { PlainClient } from './kit/socket.js';
import { until } from './kit/until.js';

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

test('a chain can be dropped only once its tables are closed and their rounds are over', async () => {
  const ownRedis = await startRedis();
  const withChain = { ...beacon.env, REDIS_URL: ownRedis.url };
  const started = [await startService({ env: withChain })];
  const { dataDir } = started[0]!;
  const restart = async (env: NodeJS.ProcessEnv) => {
    await started.at(-1)!.kill();
    started.push(await startService({ env, dataDir }));
    return new TestAdmin(started.at(-1)!);
  };
  const withoutChain = { ...withChain, CUTCARD_BEACON_CHAIN_FILE: '' };
  const refusal = new RegExp(`table old .*${beacon.chain.hash}.*CUTCARD_BEACON_CHAIN_FILE`);
  try {
    let admin = new TestAdmin(started[0]!);
    beacon.moods.fill('down');
    await admin.post('tables', { id: 'old', game: 'mines', entropy: 'beacon' });
    await expect(restart(withoutChain)).rejects.toThrow(refusal);

    admin = await restart(withChain);
    const player = await PlainClient.seated(admin.service.url, 'old');
    await player.send('bet', player.betMessage());
    await player.send('leave', { id: 'leave', table: 'old' });
    await admin.post('tables/old/close');
    await expect(restart(withoutChain)).rejects.toThrow(refusal);

    beacon.moods.fill('honest');
    admin = await restart(withChain);
    await until(async () => (await admin.get('tables/old')).seated === 0);
    admin = await restart(withoutChain);
    for (const verb of ['resume', 'pause']) {
      const { status, body } = await admin.send('POST', `/admin/tables/old/${verb}`);
      expect([status, body.message]).toEqual([400, expect.stringMatching(refusal)]);
    }
    await admin.patch('tables/old', { chain: QUICKNET.hash });
    expect(await admin.post('tables/old/resume')).toMatchObject({ status: 'open' });
  } finally {
    PlainClient.closeAll();
    await Promise.all(started.map((each) => each.kill()));
    await ownRedis.stop();
  }
});
