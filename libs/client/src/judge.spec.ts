import { expect, test } from '@jest/globals';
import type { Evidence } from './evidence.js';
import { createJudge } from './judge.js';

const first = { commitment: 'first', lock: 'lock' };
const second = { commitment: 'second' };
const ended = (shown: { commitment: string; lock?: string }) => ({ ...shown, result: 'result' });

test.each<[string, Partial<Evidence>, object | undefined]>([
  ['no record', { rival: second }, second],
  ['a record of the first version', { rival: second, record: ended(first) }, second],
  ['a record of the second version', { rival: second, record: ended(second) }, first],
  ['a record with a lock that was never shown', { record: ended({ ...first, lock: 'other' }) }, first],
  ['a record without the lock that was shown', { record: ended({ commitment: 'first' }) }, first],
  ['a record of all that was shown', { record: ended(first) }, undefined],
])("a failed round's rival is what its receipt lacks, given %s", async (_, known, rival) => {
  const verdict = await createJudge()({
    ...first,
    table: 't',
    round: 1,
    player: undefined,
    record: undefined,
    plays: [],
    stakes: [],
    moves: [],
    faults: ['a fault'],
    doubts: [],
    keyStatements: [],
    beaconChains: [],
    ...known,
  });
  expect(verdict.rival).toEqual(rival);
});
