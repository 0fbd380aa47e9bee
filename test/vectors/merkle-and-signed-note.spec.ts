import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { bytesToHex, hexToBytes } from '@noble/hashes/utils.js';
import { leafHash, MerkleAppender } from '#audit/merkle';
import { verifyConsistency, verifyInclusion } from '#audit/merkle-proof';
import { isSignedBy, parseVerifierKey } from '#protocol/note';

const folder = process.env.CUTCARD_VECTORS;
if (!folder) throw new Error('CUTCARD_VECTORS must name the folder of test vectors');
const { merkle, signedNote } = JSON.parse(readFileSync(join(folder, 'merkle-and-signed-note.json'), 'utf8'));
const head = (size: number, root: string) => ({ size, root: hexToBytes(root) });

test('leaf hashes and roots', () => {
  const tree = new MerkleAppender();
  const roots = [bytesToHex(tree.root())];
  for (const [index, entry] of merkle.leaves.entries()) {
    const leaf = leafHash(hexToBytes(entry));
    expect(bytesToHex(leaf)).toBe(merkle.leafHashes[index]);
    tree.append(leaf);
    roots.push(bytesToHex(tree.root()));
  }
  expect(roots).toEqual(merkle.rootsByTreeSize);
});

test.each<any>(merkle.inclusion)(
  'inclusion $file',
  ({ leafHash: leaf, leafIndex, treeSize, root, proof, valid }) => {
    expect(verifyInclusion(hexToBytes(leaf), leafIndex, head(treeSize, root), proof.map(hexToBytes))).toBe(
      valid,
    );
  },
);

test.each<any>(merkle.consistency)('consistency $file', ({ size1, root1, size2, root2, proof, valid }) => {
  expect(verifyConsistency(head(size1, root1), head(size2, root2), proof.map(hexToBytes))).toBe(valid);
});

test("the specification's signed note", () => {
  const { name, publicKey } = parseVerifierKey(signedNote.verifierKey);
  expect(isSignedBy(signedNote.note, publicKey, name)).toBe(true);
  expect(isSignedBy(`!${signedNote.note}`, publicKey, name)).toBe(false);
});
