import type { GameOdds } from '../../game-odds.js';
import type { BlackjackOptions } from '../game.js';
import type { BlackjackRules } from '../rules.js';
import type { BlackjackView } from '../view.js';
import { analyseBlackjack } from './analysis.js';
import { basicMove, type BlackjackStrategy } from './strategy.js';

export const blackjackOdds: GameOdds<BlackjackRules, BlackjackOptions, BlackjackView, BlackjackStrategy> = {
  analyse(rules) {
    const { houseEdge, strategy } = analyseBlackjack(rules);
    return { returnToPlayer: 1 - houseEdge, strategy };
  },
  suggestMove: basicMove,
  suggestOptions: () => ({}),
};
