import {
  coveringNodes,
  HASH_BYTES,
  isSameHash,
  isTreeSize,
  joinHashes,
  nodeHash,
  type NodeId,
} from './merkle.js';

/** For each hash of a proof, the stored nodes that it is joined from. `plan.flat()` is what to fetch. */
export type ProofPlan = readonly (readonly NodeId[])[];

export interface TreeHead {
  readonly size: number;
  readonly root: Uint8Array;
}

interface Span {
  readonly start: number;
  readonly end: number;
}

/** Walks from the root towards a leaf. Returns the node that it stops at and the siblings, lowest first. */
function descend(
  size: number,
  leaf: number,
  stopsAt: (node: Span) => boolean,
): { reached: Span; siblings: Span[] } {
  const siblings: Span[] = [];
  let reached: Span = { start: 0, end: size };
  while (!stopsAt(reached)) {
    const { start, end } = reached;
    let width = 1;
    while (width * 2 < end - start) width *= 2;
    const left = { start, end: start + width };
    const right = { start: left.end, end };
    siblings.push(leaf < left.end ? right : left);
    reached = leaf < left.end ? left : right;
  }
  return { reached, siblings: siblings.reverse() };
}

function inclusionPath(index: number, size: number): Span[] {
  return descend(size, index, ({ start, end }) => end - start === 1).siblings;
}

/** The node at which the old tree ends is left out if it is the old root, which the verifier has. */
function consistencyPath(oldSize: number, newSize: number): { first?: Span; siblings: Span[] } {
  const { reached, siblings } = descend(newSize, oldSize - 1, ({ end }) => end === oldSize);
  return reached.start === 0 ? { siblings } : { first: reached, siblings };
}

function holdsLeaf(index: number, size: number): boolean {
  return isTreeSize(index) && isTreeSize(size) && index < size;
}

function canGrow(oldSize: number, newSize: number): boolean {
  return isTreeSize(oldSize) && isTreeSize(newSize) && oldSize <= newSize;
}

export function planInclusionProof(index: number, size: number): ProofPlan {
  if (!holdsLeaf(index, size)) throw new RangeError(`a tree of ${size} leaves has no leaf ${index}`);
  return inclusionPath(index, size).map(({ start, end }) => coveringNodes(start, end));
}

export function planConsistencyProof(oldSize: number, newSize: number): ProofPlan {
  if (!canGrow(oldSize, newSize))
    throw new RangeError(`a tree cannot grow from ${oldSize} to ${newSize} leaves`);
  if (oldSize === 0) return [];
  const { first, siblings } = consistencyPath(oldSize, newSize);
  return (first ? [first, ...siblings] : siblings).map(({ start, end }) => coveringNodes(start, end));
}

export function assembleProof(
  plan: ProofPlan,
  hashOf: (node: NodeId) => Uint8Array | undefined,
): Uint8Array[] {
  const stored = (node: NodeId): Uint8Array => {
    const hash = hashOf(node);
    if (!hash) throw new RangeError(`node ${node.index} of level ${node.level} is not stored`);
    return hash;
  };
  return plan.map((nodes) => joinHashes(nodes.map(stored)));
}

function areHashes(...hashes: Uint8Array[]): boolean {
  return hashes.every((hash) => hash.length === HASH_BYTES);
}

export function verifyInclusion(
  leaf: Uint8Array,
  index: number,
  head: TreeHead,
  proof: readonly Uint8Array[],
): boolean {
  if (!holdsLeaf(index, head.size)) return false;
  const path = inclusionPath(index, head.size);
  if (proof.length !== path.length || !areHashes(leaf, ...proof)) return false;
  const root = proof.reduce(
    (hash, sibling, step) =>
      isLeftOf(path[step], index) ? nodeHash(sibling, hash) : nodeHash(hash, sibling),
    leaf,
  );
  return isSameHash(root, head.root);
}

/** Whether `newer` holds all the leaves of `older`, in place. Every tree extends the empty one. */
export function verifyConsistency(older: TreeHead, newer: TreeHead, proof: readonly Uint8Array[]): boolean {
  if (!canGrow(older.size, newer.size)) return false;
  if (older.size === newer.size) return proof.length === 0 && isSameHash(older.root, newer.root);
  if (older.size === 0) return proof.length === 0 && isSameHash(older.root, joinHashes([]));
  const { first, siblings } = consistencyPath(older.size, newer.size);
  const [start, ...rest] = first ? proof : [older.root, ...proof];
  if (!start || rest.length !== siblings.length || !areHashes(start, ...rest)) return false;
  let oldRoot = start;
  let newRoot = start;
  for (const [step, sibling] of rest.entries()) {
    const isLeft = isLeftOf(siblings[step], older.size - 1);
    if (isLeft) oldRoot = nodeHash(sibling, oldRoot);
    newRoot = isLeft ? nodeHash(sibling, newRoot) : nodeHash(newRoot, sibling);
  }
  return isSameHash(oldRoot, older.root) && isSameHash(newRoot, newer.root);
}

function isLeftOf(sibling: Span | undefined, leaf: number): boolean {
  return sibling !== undefined && sibling.end <= leaf;
}
