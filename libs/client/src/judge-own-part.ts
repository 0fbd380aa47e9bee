import type { CheckedRound } from '#audit/check-record';
import { paidTo } from '#audit/paid';
import { beaconDueMs } from '#dealer/beacon';
import { sha256Hex } from '#primitives';
import type { Lock, LockedBet, RecordedMove, Result } from '#protocol/statements';
import type { Evidence } from './evidence.js';
import { stakeBehind } from './stake.js';

export interface Findings {
  readonly failed: string[];
  readonly degraded: string[];
}

/** Compares a sound record with what the player did, and with what became of their chips. */
export function compareOwnPart(evidence: Evidence, round: CheckedRound, findings: Findings): void {
  const { lock, ending, commitment } = round;
  const { degraded } = findings;
  const bet = lock?.bets.find(({ player }) => player === evidence.player);
  const paid = paidTo(round, evidence.player);
  compareChips(evidence, paid ? paid.payout - paid.staked : 0, findings);

  if (lock && bet && ending.type === 'result') {
    compareBet(evidence, round, lock, bet, findings);
    if (!round.withheldSeats.includes(bet.seat) && stakeBehind(bet, evidence.stakes)) {
      compareMoves(evidence, ending, bet, findings);
    }
  } else if (!evidence.hasLeft && evidence.stakes.some(({ isAcknowledged }) => isAcknowledged)) {
    if (lock) degraded.push('your bet was taken, but the lock does not hold it');
    // The house needs nothing more from the players there, so it may have known the deal.
    else if (commitment.entropy === 'beacon')
      degraded.push('the round was cancelled after your bet was taken');
  }
}

function compareChips({ chips, after }: Evidence, won: number, { failed, degraded }: Findings): void {
  if (chips === undefined || !after || after.chips === chips + won) return;
  const problem = `your chips at the table are ${after.chips}, but the results make them ${chips + won}`;
  if (after.isBeyondDoubt) failed.push(problem);
  else degraded.push(`${problem}, which is wrong unless you played or sat down again on another device`);
}

function compareBet(
  evidence: Evidence,
  round: CheckedRound,
  lock: Lock,
  bet: LockedBet,
  { failed, degraded }: Findings,
): void {
  const { stakes, hasLeft, reveal } = evidence;
  if (!stakeBehind(bet, stakes)) {
    const isAltered = stakes.some(
      ({ isAcknowledged, seed }) => sha256Hex(seed) === bet.seedHash || (isAcknowledged && !hasLeft),
    );
    if (isAltered) failed.push('the lock holds another bet than the one that you made');
    else degraded.push('a bet in your name was not made here: it came from another device, or was forged');
    return;
  }
  const isWithheld = round.withheldSeats.includes(bet.seat);
  if (isWithheld && reveal === 'acknowledged') {
    failed.push('your seed was acknowledged, and yet is marked as withheld');
  } else if (isWithheld && reveal === 'sent') {
    degraded.push('your seed was sent but never acknowledged, and your bet was returned');
  }
  if (wasLockLate(evidence, round, lock)) degraded.push('the lock reached you after its beacon was due');
}

function wasLockLate(
  { beaconChains, lockSeenUnixMs }: Evidence,
  round: CheckedRound,
  { beaconRound }: Lock,
): boolean {
  const chain = beaconChains.find(({ hash }) => hash === round.commitment.chain);
  return (
    !!chain && beaconRound !== undefined && (lockSeenUnixMs ?? Infinity) >= beaconDueMs(chain, beaconRound)
  );
}

/** Every recorded move must have been sent, and every acknowledged one recorded, for the same turn. */
function compareMoves(
  evidence: Evidence,
  result: Result,
  { seat }: LockedBet,
  { failed, degraded }: Findings,
): void {
  const { moves } = evidence;
  const own = result.moves.filter((made) => made.seat === seat);
  const chosen = own.filter(({ timeout }) => !timeout);
  const taken = moves.filter(({ turn, move }) => own[turn]?.move === move && !own[turn].timeout);
  const isAnyLost = moves.some((sent) => sent.isAcknowledged && !taken.includes(sent));
  if (isAnyLost || new Set(taken.map(({ turn }) => turn)).size < chosen.length) {
    failed.push(`the record gives your moves as ${listed(chosen)}, but you sent ${listed(moves)}`);
  } else if (result.cutShort !== 'key-revoked') {
    degraded.push(...choicesDenied(evidence, own));
  }
}

function listed(moves: readonly { move: string }[]): string {
  return moves.map(({ move }) => move).join(', ') || 'none';
}

/** A house that knows the shoe gains by refusing a move, or by hiding a turn until the clock takes it. */
function choicesDenied(
  { moves, moveMs, longestTurnsMs, hasLeft }: Evidence,
  own: readonly RecordedMove[],
): Set<string> {
  const tried = moves.filter(({ wasLegal }) => wasLegal);
  const denied = new Set(
    tried
      .filter(({ turn, move, isAcknowledged }) => !isAcknowledged && own[turn]?.move !== move)
      .map(({ move }) => `your move ${move} was sent but never taken`),
  );
  const hadNoChance = (turn: number): boolean =>
    (longestTurnsMs[turn] ?? 0) < moveMs / 2 && !tried.some((sent) => sent.turn === turn);
  if (!hasLeft && own.some(({ timeout }, turn) => timeout && hadNoChance(turn)))
    denied.add('you were timed out before you had had half of the time for your move');
  return denied;
}
