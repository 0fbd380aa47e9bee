import { startRedis, type TestRedis } from './redis.js';
import { until } from './until.js';

/** For every wait on servers, which a loaded machine can hold up for long. */
export const PATIENCE_MS = 90_000;

/** Redis servers that keep the same data, and can fail over. */
export interface ReplicatedRedis {
  readonly url: string;
  readonly nodes: readonly TestRedis[];
  /** The master that holds a shard of the store. */
  masterOf(shard: number): Promise<TestRedis>;
  /** Kills that master, waits for a replica to take over, and starts the old one again. */
  crashOver(shard: number): Promise<void>;
  /** Has a replica take over from a master that is still running. */
  handOver(shard: number): Promise<void>;
  /** Waits until every node is a master or keeps up with one. */
  settled(): Promise<void>;
  stop(): Promise<void>;
}

/** A Redis that starts a replica's first copy at once. */
export function startNode(config = '', args: readonly string[] = []): Promise<TestRedis> {
  return startRedis({ config: `repl-diskless-sync-delay 0\nrepl-ping-replica-period 1\n${config}\n`, args });
}

export async function startReplicaOf(master: TestRedis, args: readonly string[] = []): Promise<TestRedis> {
  const replica = await startNode(`replicaof 127.0.0.1 ${master.port}`, args);
  await whenever(async () => (await replicaPorts(master)).includes(replica.port));
  return replica;
}

/** The replicas that have a master's data. */
export async function replicaPorts(master: TestRedis): Promise<number[]> {
  const info: string = await master.call('INFO', 'replication');
  return [...info.matchAll(/port=(\d+),state=online,offset=[1-9]/g)].map(([, port]) => Number(port));
}

/** Asks until the answer is truthy. A server that is not up yet counts as no. */
export function whenever<Value>(ask: () => Promise<Value>): Promise<NonNullable<Value>> {
  const lenient = () => ask().catch(() => undefined);
  return until(Object.assign(lenient, { toString: () => ask.toString() }), PATIENCE_MS);
}

/** Freezes processes for as long as `meanwhile` takes. */
export async function whileFrozen<Value>(
  processes: readonly { pid: number }[],
  meanwhile: () => Promise<Value>,
): Promise<Value> {
  for (const { pid } of processes) process.kill(pid, 'SIGSTOP');
  try {
    return await meanwhile();
  } finally {
    for (const { pid } of processes) process.kill(pid, 'SIGCONT');
  }
}
