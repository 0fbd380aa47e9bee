import { drawMines } from '#dealer/board';
import { hmacSha256Hex } from '#primitives';
import type { Entropy, Game } from '../game.js';
import { findSeat } from '../seats.js';
import { joinSeeds, vrfOutput, vrfRequest } from '../seeds.js';
import { CASH_OUT, legalMoves, mustMove, playMove, startRound, type MinesDeal } from './round.js';
import { checkLimits, parseBet, parseRules, type MinesOptions, type MinesRules } from './rules.js';
import { applyEvent, cloneView, openView, type MinesEvent, type MinesView } from './view.js';

export interface MinesOutcome {
  readonly boards: MinesDeal;
}

const NAME = 'mines';

/** Each request holds one seat's own seed alone, so no seat affects another's board. */
function requests(entropy: Entropy): string[] {
  return entropy.seats.map(({ player, seed }) =>
    vrfRequest(player, NAME, entropy, joinSeeds([seed], entropy)),
  );
}

export const mines: Game<MinesRules, MinesOptions, MinesView, MinesEvent, MinesDeal, MinesOutcome> = {
  name: NAME,
  sharesDeal: false,
  parseRules,
  checkLimits,
  parseBet,

  requests,
  deal(rules, bets, entropy, secret) {
    const randoms =
      secret.scheme === 'vrf'
        ? secret.outputs
        : requests(entropy).map((request) => hmacSha256Hex(secret.serverSeed, request));
    return bets.map(({ seat, options }, index) => ({
      seat,
      mines: drawMines(vrfOutput(randoms, index), rules.size, options.mines),
    }));
  },

  open: openView,
  start: startRound,
  play: playMove,
  apply: applyEvent,
  clone: cloneView,

  waitingFor: (view) => view.seats.filter((seat) => mustMove(view, seat)).map(({ seat }) => seat),
  legalMoves(view, seatNumber) {
    const seat = findSeat(view.seats, seatNumber);
    return seat ? legalMoves(view, seat) : [];
  },
  cost: () => 0,
  timeoutMove: () => CASH_OUT,
  alreadyPaid(view, seatNumber, move) {
    const seat = findSeat(view.seats, seatNumber);
    return move === CASH_OUT && seat?.status === 'cashed-out' ? seat.payout : undefined;
  },

  payouts: (view) => view.seats.map(({ seat, bet, payout }) => ({ seat, staked: bet, payout })),
  outcome: (_view, deal) => ({ boards: deal }),
};
