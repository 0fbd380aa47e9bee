import { setTimeout as sleep } from 'node:timers/promises';
import { SHARD_COUNT } from '#store/layout';
import type { TestCluster } from '../kit/cluster.js';
import { replicaPorts, whileFrozen, type ReplicatedRedis } from '../kit/replicas.js';
import type { Crowd } from './crowd.js';
import type { Dice } from './dice.js';
import type { Site } from './site.js';

export interface Scene {
  readonly site: Site;
  readonly redis: ReplicatedRedis | TestCluster;
  readonly crowd: Crowd;
  readonly dice: Dice;
  /** After each killed gateway, how long each of its players took to be playing on another. */
  readonly returnsMs: number[][];
}

async function someMaster({ redis, dice }: Scene) {
  const master = await redis.masterOf(dice.below(SHARD_COUNT));
  const ports = await replicaPorts(master);
  return { master, replicas: redis.nodes.filter(({ port }) => ports.includes(port)) };
}

/** Each does its harm, and then puts back whatever an operator or a supervisor would. */
export const FAULTS = {
  async 'gateway killed'({ site, crowd, dice, returnsMs }: Scene) {
    const gateway = dice.pick(site.gateways);
    returnsMs.push(await crowd.timeReturns(() => gateway.kill()));
    await site.replace(gateway);
  },
  async 'gateway stopped, then continued'({ site, dice }: Scene) {
    await whileFrozen([dice.pick(site.gateways)], () => sleep(500 + dice.below(7_000)));
  },
  async 'gateway restarted'({ site, dice }: Scene) {
    const gateway = dice.pick(site.gateways);
    const status = await gateway.stop();
    if (status !== 0) throw new Error(`A gateway ended its drain with status ${status}`);
    await site.replace(gateway);
  },
  async 'replies to players cut'({ site, dice }: Scene) {
    await site.balancer.cutReplies(dice.pick(site.gateways).port, 100 + dice.below(600));
  },
  async 'replies from Redis cut'(scene: Scene) {
    const { master, replicas } = await someMaster(scene);
    // Scripts then run, and their replies wait for the replicas.
    await whileFrozen(replicas, async () => {
      await sleep(200);
      await master.call('CLIENT', 'KILL', 'TYPE', 'normal');
    });
  },
  async 'subscriptions cut'(scene: Scene) {
    await (await someMaster(scene)).master.call('CLIENT', 'KILL', 'TYPE', 'pubsub');
  },
  async 'master killed and restarted'(scene: Scene) {
    const { master } = await someMaster(scene);
    await master.kill();
    await master.restart();
  },
  async 'replica killed and restarted'(scene: Scene) {
    const replica = scene.dice.pick((await someMaster(scene)).replicas);
    await replica.kill();
    await sleep(scene.dice.below(1_000));
    await replica.restart();
  },
  async 'failover from a killed master'({ redis, dice }: Scene) {
    await redis.crashOver(dice.below(SHARD_COUNT));
  },
  async 'failover from a running master'({ redis, dice }: Scene) {
    await redis.handOver(dice.below(SHARD_COUNT));
  },
  async 'slot migrated'({ redis, dice }: Scene) {
    await (redis as TestCluster).migrate(dice.below(SHARD_COUNT));
  },
  async 'SQL down'({ site, crowd }: Scene) {
    await site.postgres.kill();
    await crowd.playsOn(0.3);
    await site.postgres.restart();
  },
};

export type FaultKind = keyof typeof FAULTS;
