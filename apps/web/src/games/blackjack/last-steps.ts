import { addCard } from '#games/blackjack/total';
import { cloneView, type BlackjackView } from '#games/blackjack/view';

/** The dealer's turn, card by card, with no result showing yet. */
export function lastSteps(finished: BlackjackView): BlackjackView[] {
  const { cards } = finished.dealer;
  return cards.map((_, last) => {
    const step = cloneView(finished);
    const dealer = { cards: [], total: 0, soft: false, holeHidden: last === 0 };
    for (const card of cards.slice(0, last + 1)) addCard(dealer, card);
    for (const seat of step.seats) {
      seat.insurancePayout = null;
      for (const hand of seat.hands) if (hand.status !== 'bust') hand.result = hand.payout = null;
    }
    return { ...step, dealer };
  });
}
