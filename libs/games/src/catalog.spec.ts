import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { blackjack } from './blackjack/game.js';
import { findGame } from './catalog.js';
import type { Game } from './game.js';
import { mines } from './mines/game.js';

const settings = { seed: 2027, numRuns: 300 };
const choices = fc.array(fc.nat(999), { minLength: 12, maxLength: 12 });
const blackjackRules = fc
  .record({
    decks: fc.integer({ min: 4, max: 8 }),
    blackjackPays: fc.constantFrom('3:2', '6:5'),
    peek: fc.boolean(),
    surrender: fc.constantFrom('none', 'early', 'late'),
    maxHands: fc.integer({ min: 1, max: 4 }),
    hitSplitAces: fc.boolean(),
    resplitAces: fc.boolean(),
    splitBlackjack: fc.boolean(),
    insurance: fc.boolean(),
  })
  .filter(({ peek, surrender }) => peek || surrender !== 'late');

function rounds(name: string, fewestSeats = 1) {
  return fc.record({
    name: fc.constant(name),
    rules: name === 'mines' ? fc.record({ size: fc.constantFrom(9, 25, 64) }) : blackjackRules,
    serverSeed: fc.nat().map(String),
    seats: fc.array(choices, { minLength: fewestSeats, maxLength: 7 }),
  });
}
type Round = ReturnType<typeof rounds> extends fc.Arbitrary<infer Value> ? Value : never;

/** Each seat's moves follow from its own choices. `order` says which waiting seat goes next. */
function play({ name, rules: input, serverSeed, seats }: Round, order = 0) {
  const game = findGame(name) as Game<unknown, unknown, any, any>;
  const rules = game.parseRules(input);
  const bets = seats.map((_, seat) => ({ seat, amount: 10 + 20 * seat, options: { mines: 1 + seat } }));
  const entropy = {
    table: 't',
    nonce: 't.1.s',
    seats: bets.map(({ seat }) => ({ player: `p${seat}`, seed: 's' })),
  };
  const deal: any = game.deal(rules, bets, entropy, { scheme: 'seed-hash', serverSeed });
  const view = game.open(rules, bets);
  const batches = [game.start(view, deal)];
  const made = seats.map(() => 0);
  const staked = bets.map(({ amount }) => amount);
  for (let waiting = game.waitingFor(view); waiting.length > 0; waiting = game.waitingFor(view)) {
    const seat = Number(waiting[(order * batches.length) % waiting.length]);
    const legal = game.legalMoves(view, seat);
    const choice = seats[seat][made[seat]++];
    const move = choice === undefined ? game.timeoutMove(view, seat) : legal[choice % legal.length];
    staked[seat] = Number(staked[seat]) + game.cost(view, seat, move);
    batches.push(game.play(view, deal, seat, move));
  }
  return { game, view, deal, batches, staked, fresh: game.open(rules, bets) };
}

const anyRound = fc.oneof(rounds('blackjack'), rounds('mines'));
const viaJson = (value: unknown) => JSON.parse(JSON.stringify(value));

test('events sent as JSON rebuild the same view, and leave a clone alone', () => {
  fc.assert(
    fc.property(anyRound, (round) => {
      const { game, view, batches, fresh } = play(round);
      const opened = JSON.stringify(fresh);
      const copy = game.clone(fresh);
      for (const event of viaJson(batches.flat())) game.apply(copy, event);
      expect(copy).toEqual(view);
      expect(viaJson(view)).toEqual(view);
      expect(JSON.stringify(fresh)).toBe(opened);
    }),
    settings,
  );
});

test('a clone made for some events can take them without changing the view that it shares parts with', () => {
  fc.assert(
    fc.property(anyRound, (round) => {
      const { game, view, batches, fresh } = play(round);
      let before = fresh;
      for (const events of batches) {
        const [text, copy] = [JSON.stringify(before), game.clone(before, events)];
        for (const event of events) game.apply(copy, event);
        expect(JSON.stringify(before)).toBe(text);
        before = copy;
      }
      expect(before).toEqual(view);
    }),
    settings,
  );
});

test('payouts are integers, and stakes are the bet plus the cost of each move', () => {
  fc.assert(
    fc.property(anyRound, (round) => {
      const { game, view, staked } = play(round);
      expect(game.payouts(view).map((seat) => seat.staked)).toEqual(staked);
      expect(game.payouts(view).every(({ payout }) => Number.isSafeInteger(payout) && payout >= 0)).toBe(
        true,
      );
    }),
    settings,
  );
});

test('the order in which seats move changes neither the view nor the outcome', () => {
  fc.assert(
    fc.property(anyRound, fc.nat(9), (round, order) => {
      const [one, other] = [play(round), play(round, order)].map(({ game, view, deal }) =>
        JSON.stringify([view, game.outcome(view, deal)]),
      );
      expect(other).toBe(one);
    }),
    settings,
  );
});

test("no seat's moves change another seat's or the dealer's cards", () => {
  fc.assert(
    fc.property(rounds('blackjack', 2), choices, (round, changed) => {
      const one = play(round).view;
      const other = play({ ...round, seats: round.seats.with(0, changed) }).view;
      expect(other.seats.slice(1)).toEqual(one.seats.slice(1));
      const drawn = Math.min(one.dealer.cards.length, other.dealer.cards.length);
      expect(other.dealer.cards.slice(0, drawn)).toEqual(one.dealer.cards.slice(0, drawn));
    }),
    settings,
  );
});

test('until the round is over, events are the same under another hole card', () => {
  fc.assert(
    fc.property(rounds('blackjack'), (round) => {
      const { deal, batches, fresh } = play(round);
      const hole = round.seats.length === 1 ? 3 : 2 * round.seats.length + 1;
      const five = 4;
      const swapped = { card: (position: number) => (position === hole ? five : deal.card(position)) };
      const replayed = batches
        .slice(0, -1)
        .map(([first], index) =>
          index === 0
            ? blackjack.start(fresh, swapped)
            : blackjack.play(fresh, swapped, first.seat, first.move),
        );
      expect(replayed).toEqual(batches.slice(0, -1));
    }),
    settings,
  );
});

test('until the round is over, events name only the tiles that were picked', () => {
  fc.assert(
    fc.property(rounds('mines'), (round) => {
      const { view, deal, batches } = play(round);
      const fields = batches.slice(0, -1).flat().flatMap(Object.keys);
      expect(['type', 'step', 'seat', 'tile', 'payout', 'reason']).toEqual(expect.arrayContaining(fields));
      expect(view.seats.map(({ seat, board }: any) => ({ seat, mines: board }))).toEqual(deal);
    }),
    settings,
  );
});

test('VRF requests join the seeds, with the beacon last', () => {
  const seats = [
    { player: 'ann', seed: 'a' },
    { player: 'bo', seed: 'b' },
  ];
  const entropy = { table: 't', nonce: 't.1.s', seats, beacon: 'ff' };
  expect(blackjack.requests(entropy)).toEqual(['t|cutcard:blackjack|t.1.s|a:b:ff']);
  expect(mines.requests(entropy)).toEqual(['ann|cutcard:mines|t.1.s|a:ff', 'bo|cutcard:mines|t.1.s|b:ff']);
});
