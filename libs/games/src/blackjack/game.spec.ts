import { expect, test } from '@jest/globals';
import { blackjack } from './game.js';
import { PRESETS } from './rules.js';

const FACES = 'A23456789TJQK';

/** Plays from a stacked shoe: one face for each card, in shoe order. */
function table(changes: object, faces: string, seats = 1) {
  const cards = Array.from(faces.replaceAll(' ', ''), (face) => FACES.indexOf(face));
  const shoe = { card: (position: number) => cards[position] ?? 1 };
  const bets = Array.from({ length: seats }, (_, seat) => ({ seat, amount: 100, options: {} }));
  const view = blackjack.open(blackjack.parseRules(changes), bets);
  blackjack.start(view, shoe);
  return { view, play: (move: string, seat = 0) => blackjack.play(view, shoe, seat, move) };
}

const crypto = PRESETS['crypto-games'];
const early = { surrender: 'early' };

test.each<[string, object, string, string, string, number, number]>([
  ['a blackjack pays 3:2', {}, 'AK 96', '', 'blackjack', 100, 250],
  ['a blackjack pays 6:5', crypto, 'AK 96', '', 'blackjack', 100, 220],
  ['21 stands by itself', {}, '56 T7 T', 'hit', 'win', 100, 200],
  ['the dealer stands on soft 17', {}, 'T8 6A 4', 'stand', 'win', 100, 200],
  ['the dealer hits soft 17', crypto, 'T8 6A 4', 'stand', 'lose', 100, 0],
  [
    'split aces whose first hand makes 21 still settle the second',
    {},
    'AA T8 K5',
    'split',
    'win lose',
    200,
    200,
  ],
  [
    'a bust and a push on split hands are a loss and a push',
    {},
    '88 T8 7TT',
    'split hit stand',
    'bust push',
    200,
    100,
  ],
  ['a split blackjack is paid as one', crypto, 'KQ T9 A9', 'split stand', 'blackjack push', 200, 320],
  ["a split blackjack ties with the dealer's", crypto, 'AA TA K9', 'split stand', 'push lose', 200, 100],
  ['without a peek, a dealer blackjack takes a doubled 21', crypto, '56 TA T', 'double', 'lose', 200, 0],
  ['a peeked blackjack ends the round before late surrender', {}, 'T6 TA', '', 'lose', 100, 0],
  ['late surrender returns half', {}, 'T6 T9', 'surrender', 'surrender', 100, 50],
  ['early surrender without a peek beats a blackjack', crypto, 'T6 AT', 'surrender', 'surrender', 100, 50],
  ['early surrender comes before insurance and the peek', early, 'T6 AT', 'surrender', 'surrender', 100, 50],
  ['insurance pays 2:1', {}, 'T9 AT', 'insure', 'lose', 150, 150],
  ['an insured blackjack wins even money', {}, 'AT A9', 'insure', 'blackjack', 150, 250],
  [
    'without a peek, insurance outlasts a bust',
    { ...crypto, insurance: true },
    'T6 AT T',
    'insure hit',
    'bust',
    150,
    150,
  ],
  [
    'aces are split again only if allowed',
    { resplitAces: true },
    'AA T8 A975',
    'split split',
    'win push lose',
    300,
    300,
  ],
])('%s', (_name, rules, faces, moves, results, staked, payout) => {
  const { view, play } = table(rules, faces);
  for (const move of moves.split(' ').filter(Boolean)) play(move);
  expect(view.step).toBe('over');
  expect(view.seats[0]?.hands.map(({ result }) => result).join(' ')).toBe(results);
  expect(blackjack.payouts(view)).toEqual([{ seat: 0, staked, payout }]);
});

test.each<[string, object, string, string, string]>([
  ['any two ten-values may be split', {}, 'KT 69', '', 'hit stand double split surrender'],
  ['a soft hand is not a hard 9', { double: '9-11' }, 'A8 69', '', 'hit stand surrender'],
  ['a third card ends doubling and surrender', {}, '23 69 4', 'hit', 'hit stand'],
  [
    'a split hand obeys maxHands and doubleAfterSplit',
    { maxHands: 2, doubleAfterSplit: false },
    '88 69 8',
    'split',
    'hit stand',
  ],
  ['early surrender is not offered again after the peek', early, 'T6 T9', 'decline', 'hit stand double'],
])('%s', (_name, rules, faces, move, legal) => {
  const { view, play } = table(rules, faces);
  if (move) play(move);
  expect(blackjack.legalMoves(view, 0).join(' ')).toBe(legal);
});

test('the dealer does not draw when every hand is decided', () => {
  const { view, play } = table({}, 'T6 23 T');
  play('hit');
  expect(view.dealer.cards).toEqual(['2s', '3s']);
});

test('the dealer peeks only when every seat has answered', () => {
  const { view, play } = table({}, 'TTA 99K', 2);
  expect(play('decline', 1).map(({ type }) => type)).toEqual(['move']);
  expect(blackjack.timeoutMove(view, 0)).toBe('decline');
  expect(play('decline', 0)).toContainEqual({ type: 'peek', blackjack: true });
});

test('a lane keeps one card for each waiting split hand', () => {
  const { view, play } = table({ decks: 4 }, '2'.repeat(208), 7);
  for (let splits = 0; splits < 3; splits++) play('split');
  while (blackjack.waitingFor(view).includes(0)) {
    play(blackjack.legalMoves(view, 0).includes('hit') ? 'hit' : 'stand');
  }
  expect(view.seats[0]?.hands.map(({ cards }) => cards.length)).toEqual([11, 11, 2, 2]);
});

test.each<[unknown, RegExp]>([
  [{ dekcs: 6 }, /^dekcs is not a field/],
  [{ decks: 9 }, /^decks must be a whole number from 1 to 8, not 9$/],
  [{ peek: 'true' }, /^peek must be true or false, not "true"$/],
  [{ peek: false }, /^surrender /],
  [[], /^rules must be an object/],
])('the rules %j are refused by name', (rules, message) => {
  expect(() => blackjack.parseRules(rules)).toThrow(message);
});

test('limits and bets that cannot be dealt or paid exactly are refused', () => {
  const limits = { seats: 7, minBet: 10, maxBet: 1000 };
  expect(() => blackjack.checkLimits(crypto, limits)).not.toThrow();
  expect(() => blackjack.checkLimits({ ...crypto, decks: 1 }, { ...limits, seats: 1 })).not.toThrow();
  expect(() => blackjack.checkLimits(crypto, { ...limits, seats: 8 })).toThrow(/^seats/);
  expect(() => blackjack.checkLimits(crypto, { ...limits, maxBet: 1e15 })).toThrow(/^maxBet/);
  expect(() => blackjack.parseBet(crypto, 105, {})).toThrow(/^amount must be a multiple of 10/);
});
