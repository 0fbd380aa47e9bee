import { beforeEach, expect, test } from '@jest/globals';
import type { Verdict } from '#client/evidence';
import { keepReceipt, receiptsOf, receiptsOfRound } from './receipts.js';

const me = { house: 'house', player: 'me' };

beforeEach(() => {
  // As in a browser, the items are the object's own keys.
  const items: Record<string, string> = Object.create({
    getItem: (key: string) => items[key] ?? null,
    setItem: (key: string, value: string) => (items[key] = value),
    removeItem: (key: string) => Reflect.deleteProperty(items, key),
  });
  Object.defineProperty(globalThis, 'localStorage', { value: items, configurable: true });
});

test('receipts never fill the storage, and a failed round outlasts the others', () => {
  const record = { commitment: 'x'.repeat(50_000) };
  const keep = (round: number, status: Verdict['status']) =>
    keepReceipt(me, { table: 't', round, status, reasons: [], record });
  keep(1, 'failed');
  for (let round = 2; round <= 60; round++) keep(round, 'verified');

  expect(Object.values(localStorage).join('').length).toBeLessThan(1_100_000);
  expect(receiptsOf(me).map(({ round }) => round)).toEqual(expect.arrayContaining([1, 60]));
  expect(receiptsOf({ ...me, player: 'other' })).toEqual([]);
});

test('each version of a round is kept once, with the house that signed it', () => {
  const keep = (house: string, round: number, result: string) =>
    keepReceipt(
      { ...me, house },
      { table: 't', round, status: 'verified', reasons: [], record: { commitment: 'same', result } },
    );
  for (const result of ['first', 'second', 'first']) keep('house', 1, result);
  keep('house', 10, 'later');
  keep('afresh', 1, 'elsewhere');
  expect(
    receiptsOfRound('house', 't', 1)
      .map(({ record }) => record.result)
      .sort(),
  ).toEqual(['first', 'second']);
  expect(receiptsOf({ ...me, house: 'afresh' })).toHaveLength(1);
});

test.each([
  ['verified', 'degraded'],
  ['degraded', 'verified'],
] as const)('a %s round stays so when a tab that was asleep finds it %s', (...statuses) => {
  for (const status of statuses)
    keepReceipt(me, { table: 't', round: 1, status, reasons: [], record: { commitment: 'same' } });
  expect(receiptsOf(me)).toMatchObject([{ status: statuses[0] }]);
});
