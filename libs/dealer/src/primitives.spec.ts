import { expect, test } from '@jest/globals';
import { ed25519, ED25519_TORSION_SUBGROUP } from '@noble/curves/ed25519.js';
import { bytesToNumberLE, concatBytes, hexToBytes } from '@noble/curves/utils.js';
import { sha512 } from '@noble/hashes/sha2.js';
import fc from 'fast-check';
import * as browser from './primitives.js';
import * as node from './primitives.node.js';

test('both builds hash and sign alike', () => {
  const results = (build: typeof node, text: string) => [
    [build.sha256Hex(text), build.sha512(text), build.blake2b512(text), build.hmacSha256Hex(text, text)],
    build.ed25519Signer(build.sha256(build.sha512(text))).sign(text),
  ];
  const alike = fc.property(fc.string({ unit: 'binary' }), (text) => {
    expect(results(browser, text)).toEqual(results(node, text));
  });
  fc.assert(alike, { seed: 1, numRuns: 20 });
});

test('both builds accept the same signatures with small-order and mixed-order points', () => {
  const { Point } = ed25519;
  const verdicts = new Set<boolean>();
  for (const secret of [0n, 5n]) {
    for (const keyTorsion of ED25519_TORSION_SUBGROUP) {
      const key = Point.BASE.multiplyUnsafe(secret).add(Point.fromHex(keyTorsion)).toBytes();
      const [inNode, inBrowser] = [node.ed25519Verifier(key), browser.ed25519Verifier(key)];
      for (const nonce of [0n, 7n, 9n]) {
        for (const torsion of ED25519_TORSION_SUBGROUP) {
          const r = Point.BASE.multiplyUnsafe(nonce).add(Point.fromHex(torsion)).toBytes();
          const k = bytesToNumberLE(sha512(concatBytes(r, key, hexToBytes('6d'))));
          const signature = concatBytes(r, Point.Fn.toBytes(Point.Fn.create(nonce + k * secret)));
          const accepted = inNode('m', signature);
          expect(inBrowser('m', signature)).toBe(accepted);
          expect(accepted && secret * nonce === 0n).toBe(false);
          verdicts.add(accepted);
        }
      }
    }
  }
  expect(verdicts.size).toBe(2);
});
