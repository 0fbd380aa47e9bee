import { expect, test } from '@jest/globals';
import { analyseBlackjack } from './blackjack/odds/analysis.js';
import { addTallies, estimate, playBatch } from './blackjack/odds/simulation.js';
import { PRESETS } from './blackjack/rules.js';
import { mines } from './mines/game.js';
import { analyse, suggestMove, suggestOptions } from './odds.js';

const rules = PRESETS['crypto-games'];
const { houseEdge, strategy } = analyseBlackjack(rules);

test('crypto-games has a house edge of 1.08%', () => {
  expect(houseEdge * 100).toBeCloseTo(1.08, 2);
});

test('without a peek, the strategy risks no second bet on 11 against a ten', () => {
  expect(strategy[6]?.hard[11]).toEqual(['double', 'hit']);
  expect(strategy[10]?.hard[11]).toEqual(['hit']);
  expect(strategy[1]?.hard[16]).toEqual(['surrender', 'hit']);
});

test('a simulation agrees with the analysis, however it is cut into batches', () => {
  const batch = (firstRound: number, rounds: number) =>
    playBatch({ rules, strategy, seats: 7, seed: 'test', firstRound, rounds });
  expect(addTallies(batch(0, 30), batch(30, 70))).toEqual(batch(0, 100));
  const simulated = estimate(batch(0, 5000), 7);
  expect(Math.abs(simulated.houseEdge - houseEdge)).toBeLessThan(3 * simulated.standardError);
});

test('a Mines bot picks three tiles, then cashes out', () => {
  const board = mines.parseRules({});
  const options = mines.parseBet(board, 100, suggestOptions('mines', board));
  const view = mines.open(board, [{ seat: 0, amount: 100, options }]);
  const deal = [{ seat: 0, mines: [0, 1, 2] }];
  const plan = analyse('mines', board).strategy;
  mines.start(view, deal);
  while (view.step !== 'over')
    mines.play(view, deal, 0, suggestMove('mines', plan, view, 0, mines.legalMoves(view, 0)));
  expect(view.seats[0]).toMatchObject({ cashOutReason: 'asked', payout: 146 });
});
