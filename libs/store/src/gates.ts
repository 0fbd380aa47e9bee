import { HOUSE, keysOfShard } from './layout.js';
import type { Link } from './link.js';
import { randomHex } from './random.js';
import { Repeating } from './repeating.js';
import { loadScript } from './script.js';

const readGatesScript = loadScript('read-gates');
const setGates = loadScript('set-gates');
const claimLease = loadScript('claim-lease');

/** How long after its holder's death another may take a restore over. */
export const LEASE_MS = 3_000;

/** While `loading`, Redis holds part of a backup. While `mending`, it is whole but may be behind the history. */
export type Closure = 'loading' | 'mending';

export interface Gate {
  readonly shard: number;
  /** The Redis process that holds the shard. */
  readonly process: string;
  /** The process that it was last opened for, or a restorer's pass. */
  readonly value: string;
  /** The id of the last entry ever put in the shard's outbox. */
  readonly lastId: string;
}

export const isOpen = ({ value, process }: Gate): boolean => value === process;
export const isClosedFor = (closure: Closure, { value }: Gate): boolean => value.startsWith(closure);

/** The gates of one group of shards. */
export async function readGates(link: Link, shards: readonly number[]): Promise<Gate[]> {
  const results = await link.run<[string, string, string][]>(readGatesScript, shards[0] ?? 0, (call) => ({
    shards: shards
      .map(keysOfShard)
      .map(({ gate, outbox }) => ({ gate: call.key(gate), outbox: call.key(outbox) })),
  }));
  return results.map(([process, value, lastId], place) => ({
    shard: shards[place] ?? 0,
    process,
    value,
    lastId,
  }));
}

export async function readAllGates(link: Link): Promise<Gate[]> {
  return (await Promise.all(link.shardGroups.map((shards) => readGates(link, shards)))).flat();
}

/** Opens gates for the processes that they were read from, unless someone has closed them since. */
export function openGates(link: Link, gates: readonly Gate[]): Promise<void> {
  return set(link, (shard) =>
    gates
      .filter((gate) => gate.shard === shard)
      .map(({ value, process }) => ({ seen: value, value: process })),
  );
}

/** Shuts everyone else out of Redis, an earlier restorer too. Only the returned link gets through. */
export async function closeGates(link: Link, closure: Closure): Promise<Link> {
  const pass = `${closure} ${randomHex(8)}`;
  await set(link, () => [{ value: pass }]);
  return link.behind({ pass });
}

/** Does the work unless somebody else is restoring. The gates make that safe; this only saves undoing each other. */
export async function asOnlyRestorer<Result>(
  link: Link,
  work: () => Promise<Result>,
): Promise<Result | undefined> {
  const holder = randomHex(8);
  const claim = (forMs: number): Promise<number> =>
    link.run<number>(claimLease, 0, (call) => ({ lease: call.key(HOUSE.restorer), holder, forMs }));
  if ((await claim(LEASE_MS)) === 0) return undefined;
  const renewal = new Repeating(LEASE_MS / 4, () => claim(LEASE_MS), ignore);
  try {
    return await work();
  } finally {
    await renewal.stop();
    await claim(1).catch(ignore);
  }
}

/** A lease that cannot be reached runs out by itself. */
const ignore = (): void => undefined;

async function set(
  link: Link,
  changesOf: (shard: number) => { seen?: string; value: string }[],
): Promise<void> {
  for (const shards of link.shardGroups) {
    if (shards.flatMap(changesOf).length === 0) continue;
    await link.run(setGates, shards[0] ?? 0, (call) => ({
      gates: shards.flatMap((shard) =>
        changesOf(shard).map((change) => ({ key: call.key(keysOfShard(shard).gate), ...change })),
      ),
    }));
  }
}
