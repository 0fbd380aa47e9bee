import { afterEach, expect, test } from '@jest/globals';
import { startCluster } from './kit/cluster.js';
import { Premises, stopAll, stopLater } from './kit/restoring.js';
import { startSentinel } from './kit/sentinel.js';
import { deal, finish, PlainClient } from './kit/socket.js';

afterEach(stopAll);

test.each([
  ['Sentinel', startSentinel],
  ['Cluster', () => startCluster(0)],
])('a backup of %s restores over it, and into a private Redis', async (_, startStore) => {
  const house = await new Premises({ REDIS_URL: stopLater(await startStore()).url }).start();
  const player = await PlainClient.seated(house.service.url, 'mines');
  const file = await house.backUp();
  await finish([player], await deal([player]));
  await house.service.stop();

  expect(await house.restore(file, '--force')).toMatchObject({ history: 'kept', tables: 3, warnings: [] });
  await house.start();
  expect(await house.balance(player.guest!.player)).toBe(900_000 + player.seat!.stack);
  await house.expectSound(1);
  expect(await house.elsewhere({}).restore(file)).toMatchObject({ history: 'loaded', tables: 3, wallets: 1 });
});
