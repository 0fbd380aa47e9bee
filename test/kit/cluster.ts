import { keysOfShard } from '#store/layout';
import { freePort } from './child.js';
import type { TestRedis } from './redis.js';
import { replicaPorts, startNode, whenever, type ReplicatedRedis } from './replicas.js';

const MASTERS = 3;
const SLOTS = 16_384;
const KEYS_PER_MOVE = 100;

export interface TestCluster extends ReplicatedRedis {
  /** Moves a shard's slot to another master, in batches of keys, as `redis-cli --cluster reshard` does. */
  migrate(shard: number): Promise<void>;
}

/** A Redis Cluster of three masters on loopback. */
export async function startCluster(replicasEach: number): Promise<TestCluster> {
  const nodes: TestRedis[] = [];
  for (let index = 0; index < MASTERS * (1 + replicasEach); index++) {
    const busPort = await freePort();
    const node = await startNode(
      [
        'cluster-enabled yes',
        `cluster-port ${busPort}`,
        'cluster-node-timeout 2000',
        'cluster-allow-replica-migration no',
        'cluster-replica-validity-factor 0',
      ].join('\n'),
    );
    await node.call('CLUSTER', 'SET-CONFIG-EPOCH', index + 1);
    if (index < MASTERS) {
      const edge = (at: number) => Math.floor((at * SLOTS) / MASTERS);
      await node.call('CLUSTER', 'ADDSLOTSRANGE', edge(index), edge(index + 1) - 1);
    }
    for (const known of nodes) await known.call('CLUSTER', 'MEET', '127.0.0.1', node.port, busPort);
    nodes.push(node);
  }
  const idOf = (node: TestRedis): Promise<string> => node.call('CLUSTER', 'MYID');
  for (const [index, node] of nodes.slice(MASTERS).entries()) {
    await whenever(async () => node.call('CLUSTER', 'REPLICATE', await idOf(nodes[index % MASTERS]!)));
  }

  const slotOf = (shard: number): Promise<number> =>
    nodes[0]!.call('CLUSTER', 'KEYSLOT', keysOfShard(shard).meta);
  const ownerOf = async (slot: number, asked = nodes[0]!): Promise<TestRedis | undefined> => {
    const ranges: [number, number, [string, number]][] = await asked.call('CLUSTER', 'SLOTS');
    const range = ranges.find(([from, to]) => from <= slot && slot <= to);
    return nodes.find(({ port }) => port === range?.[2][1]);
  };
  const masterOf = (shard: number) => whenever(async () => ownerOf(await slotOf(shard)));
  const masters = async () => {
    const roles = await Promise.all(nodes.map((node) => node.call('ROLE')));
    return nodes.filter((_, index) => roles[index][0] === 'master');
  };
  const settled = async () => {
    await whenever(async () => {
      const infos: string[] = await Promise.all(nodes.map((node) => node.call('CLUSTER', 'INFO')));
      const replicas = await Promise.all((await masters()).map(replicaPorts));
      const views: string[] = await Promise.all(nodes.map((node) => node.call('CLUSTER', 'NODES')));
      return (
        infos.every((info) => info.includes('cluster_state:ok')) &&
        views.every((view) => (view.match(/slave/g) ?? []).length === MASTERS * replicasEach) &&
        replicas.every((ports) => ports.length === replicasEach)
      );
    });
  };

  await settled();
  return {
    url: `redis+cluster://${nodes.map(({ port }) => `127.0.0.1:${port}`).join(',')}`,
    nodes,
    masterOf,
    settled,
    async crashOver(shard) {
      const [slot, old] = [await slotOf(shard), await masterOf(shard)];
      await old.kill();
      const witness = nodes.find((node) => node !== old);
      await whenever(async () => ((await ownerOf(slot, witness)) ?? old) !== old);
      await old.restart();
    },
    async handOver(shard) {
      const old = await masterOf(shard);
      const [port] = await replicaPorts(old);
      await nodes.find((node) => node.port === port)!.call('CLUSTER', 'FAILOVER');
      await whenever(async () => (await old.call('ROLE'))[0] !== 'master');
    },
    async migrate(shard) {
      const [slot, from] = [await slotOf(shard), await masterOf(shard)];
      const others = (await masters()).filter((node) => node !== from);
      const to = others[shard % others.length]!;
      await to.call('CLUSTER', 'SETSLOT', slot, 'IMPORTING', await idOf(from));
      await from.call('CLUSTER', 'SETSLOT', slot, 'MIGRATING', await idOf(to));
      for (;;) {
        const keys: string[] = await from.call('CLUSTER', 'GETKEYSINSLOT', slot, KEYS_PER_MOVE);
        if (keys.length === 0) break;
        await from.call('MIGRATE', '127.0.0.1', to.port, '', 0, 10_000, 'KEYS', ...keys);
      }
      for (const node of new Set([to, from, ...others])) {
        await node.call('CLUSTER', 'SETSLOT', slot, 'NODE', await idOf(to));
      }
    },
    async stop() {
      await Promise.all(nodes.map((node) => node.stop()));
    },
  };
}
