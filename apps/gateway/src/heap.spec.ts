import { expect, test } from '@jest/globals';
import { growthPercent } from './heap.js';

test.each([
  [30, 150],
  [350, 140],
  [500, 100],
  [2_000, 20],
])('a heap of %i MB may grow by %i%%', (megabytes, percent) => {
  expect(growthPercent(megabytes * 1e6)).toBe(percent);
});
