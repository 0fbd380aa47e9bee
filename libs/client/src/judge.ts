import { checkRecord, type CheckedRound, type RecordReport } from '#audit/check-record';
import { firstDifference } from '#audit/difference';
import { paidTo } from '#audit/paid';
import type { Vrf } from '#dealer/vrf';
import type { Game } from '#games/game';
import { KeyChain } from '#protocol/key-chain';
import { statementHash } from '#protocol/note';
import type { LockedBet, Result } from '#protocol/statements';
import { gameNamed } from '#table/view';
import type { Evidence, Judge, Statements, Verdict } from './evidence.js';
import { compareOwnPart, type Findings } from './judge-own-part.js';

/** Clients of one service can share a judge. `vrf` is a faster implementation than the portable one. */
export function createJudge(vrf?: Vrf): Judge {
  const keys = new KeyChain();
  return async (evidence) => {
    const { table, record, commitment, lock } = evidence;
    const findings: Findings = { failed: [...evidence.faults], degraded: [...evidence.doubts] };
    const { failed, degraded } = findings;
    // BLS is a large download, which only beacon tables need.
    const beacons =
      record && /"entropy":"beacon"/.test(commitment) ? await import('#audit/trusted-beacons') : undefined;
    let part;
    try {
      keys.extend(evidence.keyStatements.slice(keys.length));
      const checkBeacon = beacons?.trustedBeacons(evidence.beaconChains);
      if (record) part = compare(evidence, checkRecord(record, { keys, vrf, checkBeacon }), findings);
      else if (failed.length === 0) failed.push('the round ended, but the service has no record of it');
    } catch (error) {
      failed.push(`what was shown of the round cannot be read: ${(error as Error).message}`);
    }
    const kept = record ?? { commitment, lock };
    const rival = failed.length > 0 ? rivalOf(kept, evidence) : undefined;
    return {
      status: failed.length > 0 ? 'failed' : degraded.length > 0 ? 'degraded' : 'verified',
      reasons: [...failed, ...degraded],
      table,
      round: evidence.round,
      record: kept,
      ...(rival !== undefined && { rival }),
      ...part,
    };
  };
}

/** What was shown and is not in the kept receipt, which may hold either the first version or the second. */
function rivalOf(kept: Statements, { commitment, lock, rival }: Evidence): Statements | undefined {
  return [{ commitment, lock }, rival].find(
    (shown) => shown && (shown.commitment !== kept.commitment || (shown.lock ?? kept.lock) !== kept.lock),
  );
}

function compare(evidence: Evidence, report: RecordReport, findings: Findings): Partial<Verdict> {
  const { ok, problems, round } = report;
  findings.failed.push(...problems.map(({ message }) => message));
  if (!round) return {};
  compareStatements(evidence, round, findings);
  if (ok && round.ending.type === 'result') comparePlay(evidence, round, round.ending, findings);
  if (ok) compareOwnPart(evidence, round, findings);
  return partIn(round, evidence.player);
}

function partIn(round: CheckedRound, player: string | undefined): Partial<Verdict> {
  if (round.ending.type === 'cancellation') return { cancelled: round.ending.reason };
  const bet = paidTo(round, player);
  return bet ? { bet } : {};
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
  if (!round.lock && evidence.plays.length > 0) failed.push('the round was cancelled after its deal');
}

function comparePlay(evidence: Evidence, round: CheckedRound, result: Result, findings: Findings): void {
  const { failed, degraded } = findings;
  const { withheldSeats } = round;
  const bets = round.lock?.bets ?? [];
  const game = gameNamed(round.commitment.game);
  const difference =
    differenceFromShown(game, evidence, round, result) ?? differenceInChips(evidence, bets, result);
  if (difference !== undefined) failed.push(`the record differs from what was shown: ${difference}`);

  const isWithheld = paidTo(round, evidence.player)?.withheld;
  if (game.sharesDeal && withheldSeats.length > 0 && round.dealtFrom && !isWithheld) {
    degraded.push(`the seed of seat ${withheldSeats.join(' and ')} was withheld, which changed the deal`);
  }
}

/** Compares who bet what, and what each was debited and credited. */
function differenceInChips(
  { ending }: Evidence,
  locked: readonly LockedBet[],
  result: Result,
): string | undefined {
  if (!ending) return undefined;
  const shown = ending.bets.map(({ seat, player, amount, options, seedHash, staked, withheld }, index) => ({
    seat,
    player,
    amount,
    options,
    seedHash,
    staked: withheld ? amount : staked,
    payout: ending.payouts[index],
  }));
  return firstDifference(
    'bets',
    shown,
    locked.map((bet, index) => ({ ...bet, ...result.payouts[index] })),
  );
}

/** Plays the record again, and compares it with each view that the client was given on the way. */
function differenceFromShown(
  game: Game,
  { plays, player }: Evidence,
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
  const bet = round.lock?.bets.find((locked) => locked.player === player);
  const own = bet && { seat: bet.seat, staked: bet.amount, moveCount: 0 };
  let played = 0;
  for (const { moveCount, play, part } of plays.toSorted((a, b) => a.moveCount - b.moveCount)) {
    for (const { seat, move, timeout } of result.moves.slice(played, moveCount)) {
      if (seat === own?.seat) {
        own.staked += timeout ? 0 : game.cost(view, seat, move);
        own.moveCount++;
      }
      game.play(view, deal, seat, move);
    }
    played = moveCount;
    const difference =
      firstDifference('play', play, view) ?? (part && firstDifference('your part', part, own));
    if (difference !== undefined) return difference;
  }
  return undefined;
}
