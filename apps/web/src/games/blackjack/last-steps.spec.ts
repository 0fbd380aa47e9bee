import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { Shoe } from '#dealer/shoe';
import { blackjack } from '#games/blackjack/game';
import { PRESETS } from '#games/blackjack/rules';
import { lastSteps } from './last-steps.js';

test("the dealer's cards come one by one, and no result shows before the last", () => {
  const property = fc.property(fc.string(), (seed) => {
    const view = blackjack.open(PRESETS.classic, [{ seat: 0, amount: 100, options: {} }]);
    const shoe = new Shoe('house', seed, 6);
    blackjack.start(view, shoe);
    while (view.step !== 'over') blackjack.play(view, shoe, 0, blackjack.timeoutMove(view, 0));
    const before = structuredClone(view);
    const steps = lastSteps(view);
    expect(steps.map(({ dealer }) => dealer.cards.length)).toEqual(
      view.dealer.cards.map((_, index) => index + 1),
    );
    expect(steps[0]!.dealer.holeHidden).toBe(true);
    expect(steps.at(-1)!.dealer).toEqual(view.dealer);
    expect(steps.map(({ seats }) => seats[0]!.hands[0]!.result)).toEqual(steps.map(() => null));
    expect(view).toEqual(before);
  });
  fc.assert(property, { seed: 1 });
});
