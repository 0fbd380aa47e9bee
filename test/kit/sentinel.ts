import { startRedis, type TestRedis } from './redis.js';
import { replicaPorts, startNode, startReplicaOf, whenever, type ReplicatedRedis } from './replicas.js';

const NAME = 'cutcard';

/** A master, two replicas and three Sentinels on loopback. */
export async function startSentinel(): Promise<ReplicatedRedis> {
  const first = await startNode();
  const nodes = [first, ...(await Promise.all([startReplicaOf(first), startReplicaOf(first)]))];
  const config = [
    `sentinel monitor ${NAME} 127.0.0.1 ${first.port} 2`,
    `sentinel down-after-milliseconds ${NAME} 2000`,
    `sentinel failover-timeout ${NAME} 3000`,
    '',
  ].join('\n');
  const sentinels = await Promise.all(
    nodes.map(() => startRedis({ config, args: ['--appendonly', 'no', '--sentinel'] })),
  );

  const agreedMaster = async (): Promise<TestRedis | undefined> => {
    const named = await Promise.all(
      sentinels.map((it) => it.call('SENTINEL', 'get-master-addr-by-name', NAME)),
    );
    return nodes.find(({ port }) => named.every(([, known]) => Number(known) === port));
  };
  const masterOf = () => whenever(agreedMaster);
  const successorOf = (old: TestRedis) =>
    whenever(async () => {
      const master = await agreedMaster();
      return master === old ? undefined : master;
    });
  const settled = async () => {
    await whenever(async () => (await replicaPorts((await agreedMaster())!)).length === nodes.length - 1);
  };
  /** Sentinel would do this too, some ten seconds later. */
  const demote = async (old: TestRedis, master: TestRedis) => {
    await whenever(() => old.call('REPLICAOF', '127.0.0.1', master.port));
    await whenever(() => old.call('CONFIG', 'REWRITE'));
  };

  for (const sentinel of sentinels) {
    await whenever(async () => (await sentinel.call('SENTINEL', 'sentinels', NAME)).length === 2);
  }
  return {
    url: `redis+sentinel://${sentinels.map(({ port }) => `127.0.0.1:${port}`).join(',')}/${NAME}`,
    nodes,
    masterOf,
    settled,
    async crashOver() {
      const old = await masterOf();
      await old.kill();
      const master = await successorOf(old);
      await old.restart();
      await demote(old, master);
    },
    async handOver() {
      const old = await masterOf();
      await whenever(() => sentinels[0]!.call('SENTINEL', 'failover', NAME));
      await demote(old, await successorOf(old));
    },
    async stop() {
      await Promise.all([...sentinels, ...nodes].map((server) => server.stop()));
    },
  };
}
