import { expect, test } from '@jest/globals';
import { biasedDealer } from './biased-dealer.js';
import { realDealer, testDealer, type Dealer } from './findings.js';

const plan = { seed: 'quick', samples: 3000, decks: [4], boards: [{ size: 25, mines: 3 }] };
const passes = (dealer: Dealer) => testDealer(dealer, plan).map(({ passed }) => passed);

test('real shoes and boards pass', () => {
  expect(passes(realDealer)).toEqual([true, true, true, true, true]);
});

test('a shoe with a modulo bias fails card by position', () => {
  expect(passes(biasedDealer).slice(0, 2)).toEqual([false, false]);
});
