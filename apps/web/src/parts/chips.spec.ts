import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { chips, plainChips, signedChips, typedChips } from './chips.js';

test('amounts are shown exactly, however large', () => {
  expect([5, 1250, 125_000, Number.MAX_SAFE_INTEGER].map(chips)).toEqual([
    '0.05',
    '12.50',
    '1,250',
    '90,071,992,547,409.91',
  ]);
  expect([-5, 0, 100].map(signedChips)).toEqual(['−0.05', '0', '+1']);
});

test('an amount is read as people type it', () => {
  expect(['10', ' 2.5 ', '2,50', '.1', '7.', '1 000'].map(typedChips)).toEqual([
    1000, 250, 250, 10, 700, 100_000,
  ]);
});

test.each(['', '.', '1,000', '1.234', '-1', '1e3', 'ten', '9'.repeat(13)])('%j is no amount', (text) => {
  expect(typedChips(text)).toBeUndefined();
});

test('what a field is filled with reads back the same', () => {
  const amounts = fc.integer({ min: 0, max: 1e12 });
  fc.assert(
    fc.property(amounts, (amount) => typedChips(plainChips(amount)) === amount),
    { seed: 1 },
  );
});
