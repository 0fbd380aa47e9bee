import { createHash } from 'node:crypto';
import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { beaconDueMs, firstBeaconRoundAfter, QUICKNET } from './beacon.js';
import { drawMines } from './board.js';
import { laneLength, lanePosition, Shoe } from './shoe.js';
import { loadFastestVrf } from './vrf-fastest.js';
import { proofOutput, vrf, vrfSecretKey } from './vrf.js';

const fastest = await loadFastestVrf();
const decks = fc.integer({ min: 1, max: 8 });

/** The derivation as docs/fairness.md words it, with no thought for speed. */
function naiveShoe(serverSeed: string, clientSeed: string, deckCount: number): number[] {
  const cards = new Set<number>();
  for (let block = 0; cards.size < 52 * deckCount; block++) {
    const text = serverSeed + clientSeed + (block === 0 ? '' : `#${block}`);
    const bytes = createHash('sha512').update(text).digest();
    for (let at = 0; at < 64; at += deckCount > 4 ? 2 : 1) {
      const draw = deckCount > 4 ? bytes.readUInt16BE(at) % 512 : bytes[at]!;
      if (draw < 52 * deckCount) cards.add(draw);
    }
  }
  return [...cards];
}

describe('the shoe', () => {
  test('is the naive derivation, in whatever order its cards are asked for', () => {
    fc.assert(
      fc.property(
        fc.string({ unit: 'grapheme' }),
        fc.string(),
        decks,
        fc.nat(),
        (server, client, count, first) => {
          const expected = naiveShoe(server, client, count);
          const shoe = new Shoe(server, client, count);
          expect(shoe.card(first % expected.length)).toBe(expected[first % expected.length]);
          expect(expected.map((_, position) => shoe.card(position))).toEqual(expected);
        },
      ),
      { seed: 1, numRuns: 60 },
    );
  });

  test('has no card past its end', () => {
    expect(() => new Shoe('a', 'b', 1).card(52)).toThrow();
  });

  test('gives no card to two lanes', () => {
    fc.assert(
      fc.property(decks, fc.integer({ min: 2, max: 7 }), (count, seats) => {
        const positions = Array.from({ length: seats + 1 }, (_, lane) =>
          Array.from({ length: laneLength(count, seats) }, (_, index) => lanePosition(seats, lane, index)),
        ).flat();
        expect(new Set(positions).size).toBe(positions.length);
        expect(Math.max(...positions)).toBeLessThan(52 * count);
      }),
      { seed: 1 },
    );
  });
});

test('a board has distinct mines on its own tiles, and more mines only add to fewer', () => {
  fc.assert(
    fc.property(
      fc.stringMatching(/^[0-9a-f]{64}$/),
      fc.integer({ min: 3, max: 8 }),
      fc.nat(),
      (random, side, pick) => {
        const size = side * side;
        const most = drawMines(random, size, size - 1);
        expect(new Set(most.filter((tile) => tile >= 0 && tile < size)).size).toBe(size - 1);
        const count = 1 + (pick % (size - 1));
        expect(drawMines(random, size, count)).toEqual(most.slice(0, count));
      },
    ),
    { seed: 1, numRuns: 50 },
  );
});

test('the fastest VRF and the portable one make the same proofs, and both refuse any changed bit', () => {
  const keys = fc.uint8Array({ minLength: 48, maxLength: 48 }).map(vrfSecretKey);
  fc.assert(
    fc.property(keys, fc.uint8Array(), fc.nat(81 * 8 - 1), (secretKey, request, bit) => {
      const publicKey = vrf.publicKey(secretKey);
      const proof = vrf.prove(secretKey, request);
      expect([...fastest.prove(secretKey, request)]).toEqual([...proof]);
      const changed = proof.map((byte, index) => (index === bit >> 3 ? byte ^ (1 << (bit % 8)) : byte));
      for (const backEnd of [vrf, fastest]) {
        expect([...backEnd.verify(publicKey, request, proof)!]).toEqual([...proofOutput(proof)]);
        expect(backEnd.verify(publicKey, request, changed)).toBeUndefined();
        expect(backEnd.verify(publicKey, request, proof.subarray(1))).toBeUndefined();
        expect(backEnd.verify(publicKey, Uint8Array.of(...request, 0), proof)).toBeUndefined();
      }
    }),
    { seed: 1, numRuns: 20 },
  );
});

test('the first beacon round after a moment is due at or after it, and the one before is not', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1.7e12, max: 2e12 }), (timeMs) => {
      const round = firstBeaconRoundAfter(QUICKNET, timeMs);
      expect(beaconDueMs(QUICKNET, round)).toBeGreaterThanOrEqual(timeMs);
      expect(beaconDueMs(QUICKNET, round - 1)).toBeLessThan(timeMs);
    }),
    { seed: 1 },
  );
  expect(beaconDueMs(QUICKNET, 1)).toBe(QUICKNET.genesisSeconds * 1000);
});
