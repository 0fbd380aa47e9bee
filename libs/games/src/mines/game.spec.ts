import { expect, test } from '@jest/globals';
import { mines } from './game.js';
import { payoutAfter } from './payout.js';

function table(rules: object, board: number[]) {
  const deal = [{ seat: 2, mines: board }];
  const view = mines.open(mines.parseRules(rules), [
    { seat: 2, amount: 100, options: { mines: board.length } },
  ]);
  mines.start(view, deal);
  return { view, play: (move: string) => mines.play(view, deal, 2, move) };
}

test('payouts are exact where floating point is a hundredth short', () => {
  expect(payoutAfter(100, 25, 1, 11)).toBe(175n);
});

test('a mine loses the bet, and cannot be cashed out afterwards', () => {
  const { view, play } = table({}, [4, 9]);
  play('pick:9');
  expect(mines.payouts(view)).toEqual([{ seat: 2, staked: 100, payout: 0 }]);
  expect(view.seats[0]?.board).toEqual([4, 9]);
  expect(mines.alreadyPaid(view, 2, 'cashout')).toBeUndefined();
});

test('the last safe tile cashes out by itself, and asking again returns the payout', () => {
  const { view, play } = table({ size: 9 }, [0, 1, 2, 3, 4, 5, 6, 7]);
  expect(play('pick:8')).toContainEqual({ type: 'cashout', seat: 2, reason: 'cleared', payout: 882 });
  expect(mines.alreadyPaid(view, 2, 'cashout')).toBe(882);
});

test('a seat whose next pick would pass the largest payout is cashed out first', () => {
  const { play } = table({ maxPayout: 106 }, [0]);
  expect(play('pick:1')).toHaveLength(1);
  expect(play('pick:2')).toContainEqual({ type: 'cashout', seat: 2, reason: 'max-payout', payout: 106 });
});

test('with no pick a seat cannot cash out, and a timeout returns its bet', () => {
  const { view, play } = table({}, [0]);
  expect(mines.legalMoves(view, 2)).not.toContain('cashout');
  play(mines.timeoutMove(view, 2));
  expect(mines.payouts(view)).toEqual([{ seat: 2, staked: 100, payout: 100 }]);
});

test.each(['pick:1', 'pick:25', 'pick:-1', 'pick:02', 'pick:', 'hit'])(
  '%s is refused and changes nothing',
  (move) => {
    const { view, play } = table({}, [0]);
    play('pick:1');
    const before = mines.clone(view);
    expect(() => play(move)).toThrow(/^move /);
    expect(view).toEqual(before);
  },
);

test('impossible boards and bets are refused by name', () => {
  const rules = mines.parseRules({ maxPayout: 2449 });
  expect(() => mines.parseRules({ size: 24 })).toThrow(/^size /);
  expect(() => mines.parseBet(rules, 100, { mines: 25 })).toThrow(/^mines /);
  expect(() => mines.parseBet(rules, 100, { mines: 24 })).toThrow(/^amount is too large/);
  expect(mines.parseBet(rules, 100, { mines: 23 })).toEqual({ mines: 23 });
});
