import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { blackjack } from '#games/blackjack/game';
import { PRESETS } from '#games/blackjack/rules';
import { mines } from '#games/mines/game';
import { payoutAfter } from '#games/mines/payout';
import { analyse } from '#games/odds';

const folder = process.env.CUTCARD_VECTORS;
if (!folder) throw new Error('CUTCARD_VECTORS must name the folder of test vectors');
const read = (name: string) => JSON.parse(readFileSync(join(folder, name), 'utf8'));
const published = read('published-examples.json');
const entropy = (seed: string) => ({ table: 't', nonce: 't.1.s', seats: [{ player: 'p', seed }] });
const edgePercent = (rules: object) => 100 * (1 - analyse('blackjack', rules).returnToPlayer);

test('the published hand doubles 11 against a 3 and loses 14 to 18', () => {
  const { serverSeed, clientSeed, cards, playerTotal, dealerTotal } = published.blackjack;
  const rules = PRESETS['crypto-games'];
  const bets = [{ seat: 0, amount: 100, options: {} }];
  const deal = blackjack.deal(rules, bets, entropy(clientSeed), { scheme: 'seed-hash', serverSeed });
  const view = blackjack.open(rules, bets);
  blackjack.start(view, deal);
  expect([view.seats[0]?.hands[0]?.total, view.dealer.total]).toEqual([11, 3]);
  blackjack.play(view, deal, 0, 'double');
  expect([view.seats[0]?.hands[0]?.total, view.dealer.total]).toEqual([playerTotal, dealerTotal]);
  expect(blackjack.outcome(view, deal)).toEqual({
    dealer: [cards[2], cards[3], cards[5]],
    seats: [{ seat: 0, hands: [[cards[0], cards[1], cards[4]]] }],
  });
  expect(blackjack.payouts(view)).toEqual([{ seat: 0, staked: 200, payout: 0 }]);
});

test.each<any>(published.mines.boards)('the published board of $size tiles is dealt', (board) => {
  const bets = [{ seat: 0, amount: 100, options: { mines: board.mines.length } }];
  const secret = { scheme: 'vrf', outputs: [board.random] } as const;
  const deal = mines.deal(mines.parseRules({ size: board.size }), bets, entropy('s'), secret);
  expect(deal).toEqual([{ seat: 0, mines: board.mines }]);
});

test.each<any>(read('derivations.json').minesPayouts)('the payouts for $mines mines match', (row) => {
  const payouts = row.afterPicks.map((_: number, pick: number) =>
    Number(payoutAfter(row.bet, row.size, row.mines, pick + 1)),
  );
  expect(payouts).toEqual(row.afterPicks);
});

test.each<any>(read('house-edge.json').ruleSets)(
  'the edge is within 0.03 points of $houseEdgePercent%',
  (set) => {
    expect(Math.abs(edgePercent(set.rules) - set.houseEdgePercent)).toBeLessThan(0.03);
  },
);

test('crypto-games without early surrender and split blackjacks has the published 1.91%', () => {
  expect(edgePercent({ ...PRESETS['crypto-games'], surrender: 'none', splitBlackjack: false })).toBeCloseTo(
    1.91,
    2,
  );
});
