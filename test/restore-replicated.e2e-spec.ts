import { afterEach, expect, test } from '@jest/globals';
import { shardOf } from '#store/layout';
import { startCluster } from './kit/cluster.js';
import { copyRedisFolder, Premises, stopAll, stopLater } from './kit/restoring.js';
import { startSentinel } from './kit/sentinel.js';
import { deal, finish, PlainClient } from './kit/socket.js';
import { until } from './kit/until.js';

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

test('one cluster node that comes back with old files is mended under a running gateway', async () => {
  const cluster = stopLater(await startCluster(0));
  const house = await new Premises({ REDIS_URL: cluster.url }).start();
  const player = await PlainClient.seated(house.service.url, 'mines');
  const node = await cluster.masterOf(shardOf('mines'));
  const putBack = copyRedisFolder(node.directory);
  await finish([player], await deal([player]));
  const chips = 900_000 + player.seat!.stack;
  await house.record('mines', 1);
  await node.kill();
  putBack();
  await node.restart();

  await until(() => house.service.output().includes('was mended'), 40_000);
  expect(await house.balance(player.guest!.player)).toBe(chips);
  await house.expectSound(1);
});
