import { bytesToHex, hexToBytes, utf8ToBytes } from '@noble/hashes/utils.js';
import { vrf as portableVrf, type Vrf } from '#dealer/vrf';
import type { Game, HouseSecret, SeatPayout } from '#games/game';
import { roundEntropy } from '#protocol/entropy';
import { quote } from '#protocol/shape';
import type { Lock, RecordedMove, Result } from '#protocol/statements';
import type { CheckedRound } from './check-record.js';
import type { Terms } from './check-terms.js';
import { firstDifference } from './difference.js';
import { RecordError, type Problem } from './problem.js';

/** Deals the round again, repeats its moves, and compares cards and payouts. Fills in `round` as it goes. */
export function replay(
  { game, rules }: Terms,
  round: CheckedRound,
  lock: Lock,
  result: Result,
  vrf: Vrf | undefined,
  problems: Problem[],
): void {
  const { bets, entropy } = roundEntropy(round.commitment, lock, result.seeds, result.beaconSignature);
  const secret: HouseSecret =
    result.serverSeed === undefined
      ? provenSecret(
          vrf ?? portableVrf,
          round,
          bets.length > 0 ? game.requests(entropy) : [],
          result.proofs ?? [],
        )
      : { scheme: 'seed-hash', serverSeed: result.serverSeed };

  let outcome: unknown = null;
  let won: SeatPayout[] = [];
  if (bets.length > 0) {
    round.dealtFrom = { bets, entropy, secret };
    const deal = game.deal(rules, bets, entropy, secret);
    const view = game.open(rules, bets);
    game.start(view, deal);
    for (const [index, move] of result.moves.entries()) {
      const refusal = whyIllegal(game, view, move);
      if (refusal)
        throw new RecordError('move', `move ${index + 1}, ${move.move} by seat ${move.seat}, ${refusal}`);
      game.play(view, deal, move.seat, move.move);
    }
    const [waiting] = game.waitingFor(view);
    if (waiting !== undefined)
      throw new RecordError('move', `the moves end while seat ${waiting} is still to act`);
    round.view = view;
    outcome = game.outcome(view, deal);
    won = game.payouts(view);
  } else if (result.moves.length > 0) {
    throw new RecordError('move', 'the result has moves, though every seat was withheld');
  }

  const message = firstDifference('outcome', result.outcome, outcome);
  if (message) problems.push({ code: 'outcome', message });
  checkPayouts(lock, result.payouts, won, problems);
}

function provenSecret(
  vrf: Vrf,
  { commitment }: CheckedRound,
  requests: readonly string[],
  proofs: readonly string[],
): HouseSecret {
  if (proofs.length !== requests.length) {
    throw new RecordError('proof', `the result has ${proofs.length} proofs for ${requests.length} requests`);
  }
  const publicKey = hexToBytes(commitment.vrfKey ?? '');
  const outputs = requests.map((request, index) => {
    const output = vrf.verify(publicKey, utf8ToBytes(request), hexToBytes(proofs[index] ?? ''));
    if (!output)
      throw new RecordError('proof', `proof ${index + 1} is not the committed key's answer to ${request}`);
    return bytesToHex(output);
  });
  return { scheme: 'vrf', outputs };
}

function whyIllegal(game: Game, view: unknown, { seat, move, timeout }: RecordedMove): string | undefined {
  if (!timeout && game.legalMoves(view, seat).includes(move)) return undefined;
  if (!game.waitingFor(view).includes(seat)) return 'comes when that seat has nothing to decide';
  if (!timeout) return `is not legal then: the seat could choose from ${quote(game.legalMoves(view, seat))}`;
  const expected = game.timeoutMove(view, seat);
  return move === expected ? undefined : `is marked as a timeout, but a timeout then is ${expected}`;
}

function checkPayouts(
  lock: Lock,
  recorded: readonly SeatPayout[],
  won: readonly SeatPayout[],
  problems: Problem[],
): void {
  if (recorded.length !== lock.bets.length) {
    throw new RecordError(
      'payout',
      `the result has ${recorded.length} payouts for ${lock.bets.length} locked bets`,
    );
  }
  for (const [index, { seat, amount }] of lock.bets.entries()) {
    const due = won.find((payout) => payout.seat === seat) ?? { seat, staked: amount, payout: amount };
    const message = firstDifference(`payouts[${index}]`, recorded[index], due);
    if (message) problems.push({ code: 'payout', message: `seat ${seat} was settled wrongly: ${message}` });
  }
}
