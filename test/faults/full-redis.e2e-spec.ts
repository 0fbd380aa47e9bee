import { expect, test } from '@jest/globals';
import { newPlace, openRig } from '../kit/history.js';
import { startRedis } from '../kit/redis.js';

test('a Redis that the backlog has filled can still move it to SQL', async () => {
  const redis = await startRedis();
  const rig = await openRig(redis.url, await newPlace());
  try {
    const record = await rig.play();
    await rig.redis.config('SET', 'maxmemory', 1);
    await expect(rig.play()).rejects.toThrow('OOM');
    await rig.drain();
    expect([await rig.backlog(), (await rig.entries()).at(-1)]).toEqual([0, record]);
  } finally {
    await rig.close();
    await redis.stop();
  }
});
