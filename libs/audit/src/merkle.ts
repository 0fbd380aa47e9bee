import { concatBytes, utf8ToBytes } from '@noble/hashes/utils.js';
import { sha256 } from '#primitives';

// RFC 6962 trees. Sizes may pass 2^32, so nothing here uses bit operators.

/** The complete subtree over the 2^level leaves from `index × 2^level`. Level 0 is the leaves. */
export interface NodeId {
  readonly level: number;
  readonly index: number;
}

export interface MerkleNode extends NodeId {
  readonly hash: Uint8Array;
}

export const HASH_BYTES = 32;

const LEAF_PREFIX = Uint8Array.of(0);
const NODE_PREFIX = Uint8Array.of(1);

export function leafHash(entry: string | Uint8Array): Uint8Array {
  return sha256(concatBytes(LEAF_PREFIX, typeof entry === 'string' ? utf8ToBytes(entry) : entry));
}

export function nodeHash(left: Uint8Array, right: Uint8Array): Uint8Array {
  return sha256(concatBytes(NODE_PREFIX, left, right));
}

export function isSameHash(one: Uint8Array, other: Uint8Array): boolean {
  return one.length === other.length && one.every((byte, index) => byte === other[index]);
}

export function isTreeSize(value: number): boolean {
  return Number.isSafeInteger(value) && value >= 0;
}

/** The complete subtrees that make up the tree node over leaves `start` to `end - 1`, left to right. */
export function coveringNodes(start: number, end: number): NodeId[] {
  const nodes: NodeId[] = [];
  let level = 0;
  while (2 ** (level + 1) <= end - start) level++;
  for (let at = start; at < end; level--) {
    if (at + 2 ** level > end) continue;
    nodes.push({ level, index: at / 2 ** level });
    at += 2 ** level;
  }
  return nodes;
}

/** Joins the hashes of `coveringNodes` into the hash of what they cover. */
export function joinHashes(hashes: readonly Uint8Array[]): Uint8Array {
  if (hashes.length === 0) return sha256(new Uint8Array());
  return hashes.reduceRight((right, left) => nodeHash(left, right));
}

/** Grows a tree while holding only its right edge: one hash for each binary 1 in its size. */
export class MerkleAppender {
  #size: number;
  readonly #edge: Uint8Array[];

  /** To resume, give the size and the stored hashes of `MerkleAppender.edgeNodes(size)`, in that order. */
  constructor(size = 0, edge: readonly Uint8Array[] = []) {
    const needed = MerkleAppender.edgeNodes(size).length;
    if (edge.length !== needed) {
      throw new RangeError(`a tree of ${size} leaves resumes from ${needed} hashes, not ${edge.length}`);
    }
    this.#size = size;
    this.#edge = [...edge];
  }

  static edgeNodes(size: number): NodeId[] {
    if (!isTreeSize(size)) throw new RangeError(`${size} is not a tree size`);
    return coveringNodes(0, size);
  }

  get size(): number {
    return this.#size;
  }

  get edge(): Uint8Array[] {
    return [...this.#edge];
  }

  /** Adds a `leafHash`. Returns the nodes that this completes, the leaf first; they never change again. */
  append(leaf: Uint8Array): MerkleNode[] {
    let node: MerkleNode = { level: 0, index: this.#size++, hash: leaf };
    const completed = [node];
    for (let left; node.index % 2 === 1 && (left = this.#edge.pop());) {
      node = { level: node.level + 1, index: (node.index - 1) / 2, hash: nodeHash(left, node.hash) };
      completed.push(node);
    }
    this.#edge.push(node.hash);
    return completed;
  }

  root(): Uint8Array {
    return joinHashes(this.#edge);
  }
}
