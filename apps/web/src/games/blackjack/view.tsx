import type { VNode } from 'preact';
import { counted } from '#audit/counted';
import { BET_STEP, type BlackjackRules } from '#games/blackjack/rules';
import type { Cards } from '#games/blackjack/total';
import type { BlackjackView } from '#games/blackjack/view';
import type { GameView } from '../game-view.js';
import { Card, cardWords } from './card.js';
import { Felt, RESULT_WORDS } from './felt.js';
import { lastSteps } from './last-steps.js';
import { Moves } from './moves.js';

function Art(): VNode {
  return (
    <div class="fan">
      <Card />
      <Card card="Kh" />
      <Card card="As" />
    </div>
  );
}

function explain(rules: BlackjackRules): string[] {
  return [
    `Get closer to 21 than the dealer without going over. A blackjack pays ${rules.blackjackPays}.`,
    `Every round has a new shoe of ${counted(rules.decks, 'deck')}. Everyone plays at once, and no move changes another seat's cards.`,
    `The dealer ${rules.hitSoft17 ? 'hits' : 'stands on'} soft 17, and ${rules.peek ? 'peeks for blackjack' : 'does not peek: a dealer blackjack takes doubles and splits too'}.`,
    `Double on ${rules.double === 'any' ? 'any two cards' : `hard ${rules.double}`}, ${rules.doubleAfterSplit ? 'also' : 'but not'} after a split.`,
    ...(rules.maxHands > 1
      ? [
          `Split up to ${rules.maxHands} hands. Split aces ${rules.hitSplitAces ? 'may draw' : 'get one card'}, and ${rules.resplitAces ? 'may' : 'may not'} be split again.`,
          `Ten and ace after a split is ${rules.splitBlackjack ? 'a blackjack' : 'an ordinary 21'}.`,
        ]
      : ['There is no splitting.']),
    rules.surrender === 'none'
      ? 'There is no surrender.'
      : `Surrender (${rules.surrender}) gives back half the bet.`,
    rules.insurance ? 'Insurance costs half the bet and pays 2:1.' : 'There is no insurance.',
    'If your time runs out, you stand.',
  ];
}

function narrate({ dealer, seats, step }: BlackjackView, own: number | undefined): string {
  const held = ({ cards, total, soft }: Cards): string =>
    `${cards.map(cardWords).join(', ')}: ${soft ? 'soft ' : ''}${total}.`;
  const seat = seats.find((playing) => playing.seat === own);
  const hands = seat?.hands.map((hand, index, { length }) => {
    const name =
      length === 1 ? 'You have' : `Hand ${index + 1}${seat.activeHand === index ? ', in play,' : ''} has`;
    return `${name} ${held(hand)}${hand.result ? ` ${RESULT_WORDS[hand.result]}.` : ''}`;
  });
  const offer = seat?.offered ? [`You are offered ${step}.`] : [];
  return [...(hands ?? []), `Dealer has ${held(dealer)}`, ...offer].join(' ');
}

export const blackjackView: GameView<BlackjackRules, object, BlackjackView> = {
  title: 'Blackjack',
  Art,
  summary: (rules) => [
    counted(rules.decks, 'deck'),
    `pays ${rules.blackjackPays}`,
    `${rules.hitSoft17 ? 'hits' : 'stands on'} soft 17`,
  ],
  explain,
  betStep: BET_STEP,
  usualOptions: {},
  Scene: Felt,
  Moves,
  lastSteps,
  narrate,
};
