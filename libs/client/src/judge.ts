import { checkRecord, type CheckedRound } from '#audit/check-record';
import { firstDifference } from '#audit/difference';
import { beaconDueMs } from '#dealer/beacon';
import type { Vrf } from '#dealer/vrf';
import type { Game } from '#games/game';
import { sha256Hex } from '#primitives';
import { KeyChain } from '#protocol/key-chain';
import { statementHash } from '#protocol/note';
import type { Lock, LockedBet, Result } from '#protocol/statements';
import { gameNamed } from '#table/view';
import type { Evidence, Judge, Verdict } from './evidence.js';
import { stakeBehind } from './stake.js';

interface Findings {
  readonly failed: string[];
  readonly degraded: string[];
}

/** Clients of one service can share a judge. `vrf` is a faster implementation than the portable one. */
export function createJudge(vrf?: Vrf): Judge {
  const keys = new KeyChain();
  return async (evidence) => {
    const { table, round: number, record, commitment, lock } = evidence;
    const findings: Findings = { failed: [...evidence.faults], degraded: [] };
    if (!record) {
      const reasons = [...findings.failed, 'the round ended, but the service has no record of it'];
      return { status: 'failed', reasons, table, round: number, record: { commitment, lock } };
    }

    keys.extend(evidence.keyStatements.slice(keys.length));
    // BLS is a large download, which only beacon tables need.
    const beacons = commitment.includes('"entropy":"beacon"')
      ? await import('#audit/trusted-beacons')
      : undefined;
    const checkBeacon = beacons?.trustedBeacons(evidence.beaconChains);
    const { ok, problems, round } = checkRecord(record, { keys, vrf, checkBeacon });
    findings.failed.push(...problems.map(({ message }) => message));
    if (round) compareStatements(evidence, round, findings);
    if (round?.lock && round.ending.type === 'result' && ok)
      comparePlay(evidence, round, round.lock, round.ending, findings);

    const { failed, degraded } = findings;
    return {
      status: failed.length > 0 ? 'failed' : degraded.length > 0 ? 'degraded' : 'verified',
      reasons: [...failed, ...degraded],
      table,
      round: number,
      record,
      ...(round && partIn(round, evidence.player)),
    };
  };
}

function partIn({ lock, ending, withheldSeats }: CheckedRound, player: string | undefined): Partial<Verdict> {
  if (ending.type === 'cancellation') return { cancelled: ending.reason };
  const seat = lock?.bets.find((bet) => bet.player === player)?.seat;
  const paid = ending.payouts.find((payout) => payout.seat === seat);
  return paid ? { bet: { ...paid, withheld: withheldSeats.includes(paid.seat) } } : {};
}

function compareStatements(evidence: Evidence, round: CheckedRound, { failed }: Findings): void {
  const { commitment } = round;
  if (commitment.table !== evidence.table || commitment.round !== evidence.round) {
    failed.push(`the record is of round ${commitment.round} at table ${commitment.table}`);
  }
  if (round.commitmentHash !== statementHash(evidence.commitment)) {
    failed.push('the record holds another commitment than the one shown before the bets');
  }
  if (evidence.previous !== undefined && commitment.previous !== evidence.previous) {
    failed.push('the commitment does not follow the round that was played before it');
  }
  if (evidence.lock !== undefined && round.lockHash !== statementHash(evidence.lock)) {
    failed.push('the record does not hold the lock that was shown');
  }
}

function comparePlay(
  evidence: Evidence,
  round: CheckedRound,
  lock: Lock,
  result: Result,
  findings: Findings,
): void {
  const { failed, degraded } = findings;
  const game = gameNamed(round.commitment.game);
  const difference = differenceFromShown(game, evidence, round, result);
  if (difference !== undefined) failed.push(`the record differs from what was shown: ${difference}`);
  if (evidence.payouts?.some((payout, index) => payout !== result.payouts[index]?.payout)) {
    failed.push('the seats were credited other amounts than the result says');
  }

  const bet = lock.bets.find(({ player }) => player === evidence.player);
  const isWithheld = bet !== undefined && round.withheldSeats.includes(bet.seat);
  if (game.sharesDeal && round.withheldSeats.length > 0 && round.dealtFrom && !isWithheld) {
    degraded.push(
      `the seed of seat ${round.withheldSeats.join(' and ')} was withheld, which changed the deal`,
    );
  }
  if (!bet) return;
  if (!stakeBehind(bet, evidence.stakes)) {
    const isAltered = evidence.stakes.some(
      (stake) => stake.isAcknowledged ?? sha256Hex(stake.seed) === bet.seedHash,
    );
    if (isAltered) failed.push('the lock holds another bet than the one that you made');
    else degraded.push('a bet in your name was not made here: it came from another device, or was forged');
    return;
  }
  if (isWithheld && evidence.reveal === 'acknowledged') {
    failed.push('your seed was acknowledged, and yet is marked as withheld');
  } else if (isWithheld && evidence.reveal === 'sent') {
    degraded.push('your seed was sent but never acknowledged, and your bet was returned');
  }
  if (wasLockLate(evidence, round, lock)) degraded.push('the lock reached you after its beacon was due');
  if (!isWithheld) compareMoves(game, evidence, round, result, bet, findings);
}

/** Plays the record again, and compares it with each view that the client was given on the way. */
function differenceFromShown(
  game: Game,
  { plays }: Evidence,
  round: CheckedRound,
  result: Result,
): string | undefined {
  if (plays.length === 0) return undefined;
  if (!round.dealtFrom) return 'the record has no deal';
  const { rules } = round.commitment;
  const { bets, entropy, secret } = round.dealtFrom;
  const deal = game.deal(rules, bets, entropy, secret);
  const view = game.open(rules, bets);
  game.start(view, deal);
  let played = 0;
  for (const { moveCount, play } of plays.toSorted((a, b) => a.moveCount - b.moveCount)) {
    for (const { seat, move } of result.moves.slice(played, moveCount)) game.play(view, deal, seat, move);
    played = moveCount;
    const difference = firstDifference('play', play, view);
    if (difference !== undefined) return difference;
  }
  return undefined;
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

/** Every recorded move must have been sent, and every acknowledged one recorded, in the same order. */
function compareMoves(
  game: Game,
  { moves }: Evidence,
  round: CheckedRound,
  result: Result,
  { seat }: LockedBet,
  { failed }: Findings,
): void {
  const recorded = result.moves.filter((made) => made.seat === seat && !made.timeout).map(({ move }) => move);
  // A move with no answer may or may not have been made, so every count of matched moves is kept open.
  let matched = [0];
  for (const { move, isAcknowledged } of moves) {
    const wasNeedless = game.alreadyPaid(round.view, seat, move) !== undefined;
    matched = [...new Set(matched)].flatMap((count) => [
      ...(recorded[count] === move ? [count + 1] : []),
      ...(!isAcknowledged || (wasNeedless && count === recorded.length) ? [count] : []),
    ]);
  }
  if (matched.includes(recorded.length)) return;
  const sent = moves.map(({ move }) => move).join(', ') || 'none';
  failed.push(`the record gives your moves as ${recorded.join(', ') || 'none'}, but you sent ${sent}`);
}
