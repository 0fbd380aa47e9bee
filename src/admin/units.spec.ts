import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import { showChips } from '../chips.js';
import { columns } from './columns.js';
import { parseChips, parseDurationMs, showDuration } from './units.js';

it('reads back any amount and any time that it shows', () => {
  fc.assert(
    fc.property(fc.integer({ min: 0, max: 1e12 }), fc.integer({ min: 1, max: 1e9 }), (hundredths, ms) => {
      expect([parseChips(showChips(hundredths)), parseDurationMs(showDuration(ms))]).toEqual([
        hundredths,
        ms,
      ]);
    }),
    { seed: 4 },
  );
  expect([showChips(-5), parseChips('0.1'), parseChips('19.99')]).toEqual(['-0.05', 10, 1_999]);
});

it.each(['1,50', '1.005', '-1', '1e3', ''])('refuses the amount %j', (text) => {
  expect(() => parseChips(text)).toThrow('at most two decimals');
});

it('lets no cell steer the terminal', () => {
  expect(
    columns([
      ['a\u001b[2J', 1],
      ['b', null],
    ]),
  ).toEqual(['a\\u001b[2J  1', 'b           -']);
});
