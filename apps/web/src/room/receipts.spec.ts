import { expect, test } from '@jest/globals';
import type { Verdict } from '#client/evidence';
import { keepReceipt, receiptsOf } from './receipts.js';

test('receipts never fill the storage, and a failed round outlasts the others', () => {
  // As in a browser, the items are the object's own keys.
  const items: Record<string, string> = Object.create({
    getItem: (key: string) => items[key] ?? null,
    setItem: (key: string, value: string) => (items[key] = value),
    removeItem: (key: string) => Reflect.deleteProperty(items, key),
  });
  Object.defineProperty(globalThis, 'localStorage', { value: items });
  const record = { commitment: 'x'.repeat(50_000) };
  const keep = (round: number, status: Verdict['status']) =>
    keepReceipt('me', { table: 't', round, status, reasons: [], record });
  keep(1, 'failed');
  for (let round = 2; round <= 60; round++) keep(round, 'verified');

  expect(Object.values(items).join('').length).toBeLessThan(1_100_000);
  expect(receiptsOf('me').map(({ round }) => round)).toEqual(expect.arrayContaining([1, 60]));
  expect(receiptsOf('other')).toEqual([]);
});
