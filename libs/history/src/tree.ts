import { HASH_BYTES, MerkleAppender, type NodeId } from '#audit/merkle';
import { assembleProof, type ProofPlan } from '#audit/merkle-proof';
import type { LogMark } from '#store/outbox';
import { refuseNewer } from './migrations.js';
import type { Sql } from './schema.js';

export interface LogState extends LogMark {
  /** Of the public log. */
  readonly size: number;
  readonly keyCount: number;
  /** The hash of the first key statement, which tells one service from another. */
  readonly firstKeyHash: string | null;
}

/** One statement, so one moment. Throws `SetupError` if a later Cutcard has migrated the database since. */
export async function readLogState(sql: Sql): Promise<LogState> {
  const { version, origin, last, lastTransfer, lastKey, firstKeyHash } = await sql
    .selectFrom('cutcard')
    .select((query) => [
      'version',
      'origin',
      query.selectFrom('log').select('index').orderBy('index', 'desc').limit(1).as('last'),
      query.selectFrom('transfers').select('number').orderBy('number', 'desc').limit(1).as('lastTransfer'),
      query.selectFrom('keys').select('number').orderBy('number', 'desc').limit(1).as('lastKey'),
      query.selectFrom('keys').select('hash').where('number', '=', 0).as('firstKeyHash'),
    ])
    .executeTakeFirstOrThrow();
  refuseNewer(version);
  const size = (last ?? -1) + 1;
  return { origin, size, entries: size + (lastTransfer ?? 0), keyCount: (lastKey ?? -1) + 1, firstKeyHash };
}

/** A node is stored with the last leaf under it. */
const rowOf = ({ level, index }: NodeId): number => (index + 1) * 2 ** level - 1;

export async function readHashes(sql: Sql, plan: ProofPlan): Promise<Uint8Array[]> {
  if (plan.length === 0) return [];
  const rows = await sql
    .selectFrom('log')
    .select(['index', 'nodes'])
    .where('index', 'in', plan.flat().map(rowOf))
    .execute();
  const stored = new Map(rows.map(({ index, nodes }) => [index, Buffer.from(nodes, 'hex')]));
  return assembleProof(plan, (node) =>
    stored.get(rowOf(node))?.subarray(node.level * HASH_BYTES, (node.level + 1) * HASH_BYTES),
  );
}

/** The tree as it was at `size` leaves, ready to grow. */
export async function resumeTree(sql: Sql, size: number): Promise<MerkleAppender> {
  const plan = MerkleAppender.edgeNodes(size).map((node) => [node]);
  return new MerkleAppender(size, await readHashes(sql, plan));
}

export const toHex = (bytes: Uint8Array): string => Buffer.from(bytes).toString('hex');
