import { expect, test } from '@jest/globals';
import { bytesToHex } from '@noble/hashes/utils.js';
import { entryLeafHash } from '#audit/log-entry';
import type { Receipt } from '../room/receipts.js';
import { mergeRounds } from './past-rounds.js';

const money = { staked: 100, payout: 0, withheld: false };
const record = { commitment: 'commitment', result: 'result' };
const hash = bytesToHex(entryLeafHash(record));
const listed = (round: number) => ({ table: 't', round, hash, unixMs: round * 1000, ...money });
const receipt = (round: number, status: Receipt['status'] = 'verified'): Receipt => ({
  table: 't',
  round,
  status,
  reasons: [],
  record,
  house: 'house',
  player: 'me',
  atUnixMs: round * 1000 + 1,
  bet: { seat: 0, ...money, payout: 200 },
});

test("a round is listed once, with the receipt's figures and not the service's", () => {
  const rounds = mergeRounds([listed(2), listed(1)], [receipt(3), receipt(2)], false);
  expect(rounds.map(({ round, payout }) => [round, payout])).toEqual([
    [3, 200],
    [2, 200],
    [1, 0],
  ]);
});

test('a receipt is not taken for another round with the same number', () => {
  const rounds = mergeRounds([{ ...listed(1), hash: 'other', unixMs: 5000 }], [receipt(1)], false);
  expect(rounds.map((past) => [past.payout, past.receipt?.status])).toEqual([
    [0, undefined],
    [200, 'verified'],
  ]);
});

test('old receipts wait for their page, but a failed one is always listed and never replaced', () => {
  const rounds = mergeRounds([listed(5)], [receipt(2), receipt(1, 'failed'), receipt(1)], true);
  expect(rounds.map((past) => [past.round, past.receipt?.status])).toEqual([
    [5, undefined],
    [1, 'failed'],
  ]);
});
