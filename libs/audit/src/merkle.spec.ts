import { createHash } from 'node:crypto';
import { expect, test } from '@jest/globals';
import { leafHash, MerkleAppender, type NodeId } from './merkle.js';
import {
  assembleProof,
  planConsistencyProof,
  planInclusionProof,
  verifyConsistency,
  verifyInclusion,
} from './merkle-proof.js';

// The oracle: RFC 6962's recursive definitions, over whole lists.
const hash = (...parts: Uint8Array[]) =>
  new Uint8Array(createHash('sha256').update(Buffer.concat(parts)).digest());
const split = (count: number) => 2 ** Math.ceil(Math.log2(count) - 1);

function naiveRoot(entries: string[]): Uint8Array {
  if (entries.length < 2) return hash(...entries.map((entry) => Buffer.from(`\0${entry}`)));
  const k = split(entries.length);
  return hash(Uint8Array.of(1), naiveRoot(entries.slice(0, k)), naiveRoot(entries.slice(k)));
}

function naivePath(index: number, entries: string[]): Uint8Array[] {
  if (entries.length === 1) return [];
  const k = split(entries.length);
  const [left, right] = [entries.slice(0, k), entries.slice(k)];
  return index < k
    ? [...naivePath(index, left), naiveRoot(right)]
    : [...naivePath(index - k, right), naiveRoot(left)];
}

function naiveSubproof(size: number, entries: string[], isOldRoot: boolean): Uint8Array[] {
  if (size === entries.length) return isOldRoot ? [] : [naiveRoot(entries)];
  const k = split(entries.length);
  const [left, right] = [entries.slice(0, k), entries.slice(k)];
  return size <= k
    ? [...naiveSubproof(size, left, isOldRoot), naiveRoot(right)]
    : [...naiveSubproof(size - k, right, false), naiveRoot(left)];
}

const entries = Array.from({ length: 35 }, (_, index) => `entry ${index}`);
const stored = new Map<string, Uint8Array>();
const hashOf = ({ level, index }: NodeId) => stored.get(`${level}/${index}`);
const appender = new MerkleAppender();
const heads = [{ size: 0, root: appender.root() }];
for (const entry of entries) {
  for (const node of appender.append(leafHash(entry))) stored.set(`${node.level}/${node.index}`, node.hash);
  heads.push({ size: appender.size, root: appender.root() });
}
const wrong = leafHash('wrong');
const spoiled = (proof: Uint8Array[]) => [
  [...proof, wrong],
  ...proof.flatMap((_, step) => [proof.with(step, wrong), proof.toSpliced(step, 1)]),
];

test('every root equals the naive one, also when resumed from stored nodes', () => {
  for (const { size, root } of heads) {
    expect(root).toEqual(naiveRoot(entries.slice(0, size)));
    const resumed = new MerkleAppender(
      size,
      MerkleAppender.edgeNodes(size).map((node) => hashOf(node)!),
    );
    for (const entry of entries.slice(size)) resumed.append(leafHash(entry));
    expect(resumed.root()).toEqual(appender.root());
  }
  expect(appender.edge).toHaveLength(3);
});

test('every inclusion proof equals the naive one, and only it verifies', () => {
  for (const head of heads) {
    for (let index = 0; index < head.size; index++) {
      const leaf = leafHash(entries[index]!);
      const proof = assembleProof(planInclusionProof(index, head.size), hashOf);
      expect(proof).toEqual(naivePath(index, entries.slice(0, head.size)));
      expect(verifyInclusion(leaf, index, head, proof)).toBe(true);
      expect(
        verifyInclusion(wrong, index, head, proof) || verifyInclusion(leaf, index + 1, head, proof),
      ).toBe(false);
      expect(spoiled(proof).some((bad) => verifyInclusion(leaf, index, head, bad))).toBe(false);
    }
  }
});

test('every consistency proof equals the naive one, and a rewritten log fails it', () => {
  for (const newer of heads) {
    for (const older of heads.slice(0, newer.size + 1)) {
      const proof = assembleProof(planConsistencyProof(older.size, newer.size), hashOf);
      expect(proof).toEqual(older.size ? naiveSubproof(older.size, entries.slice(0, newer.size), true) : []);
      expect(verifyConsistency(older, newer, proof)).toBe(true);
      expect(verifyConsistency({ ...older, root: wrong }, newer, proof)).toBe(false);
      if (older.size > 0) expect(verifyConsistency(older, { ...newer, root: wrong }, proof)).toBe(false);
      expect(spoiled(proof).some((bad) => verifyConsistency(older, newer, bad))).toBe(false);
    }
  }
});

test('sizes past 32 bits are exact', () => {
  expect(MerkleAppender.edgeNodes(2 ** 52 + 1)).toEqual([
    { level: 52, index: 0 },
    { level: 0, index: 2 ** 52 },
  ]);
  expect(planInclusionProof(2 ** 40, 2 ** 40 + 1)).toEqual([[{ level: 40, index: 0 }]]);
});

test('impossible requests are refused', () => {
  for (const size of [-1, 1.5, NaN, Infinity]) {
    expect(() => planInclusionProof(0, size)).toThrow(RangeError);
    expect(() => planConsistencyProof(size, 8)).toThrow(RangeError);
    expect(verifyInclusion(wrong, 0, { size, root: wrong }, [])).toBe(false);
  }
  expect(() => new MerkleAppender(3, [wrong])).toThrow('resumes from 2 hashes');
  expect(() => assembleProof(planInclusionProof(0, 64), hashOf)).toThrow('not stored');
});
