import type { CancelReason } from '#protocol/statements';
import type { Round, Seat } from '#protocol/table-view';
import type { Draft } from './draft.js';
import {
  DEAL_GRACE_MS,
  cancel,
  commit,
  deal,
  lock,
  settle,
  standUp,
  timeOut,
  withholdUnrevealed,
} from './steps.js';
import { liveBetAt } from './view.js';

/** Takes every step that follows by itself from the table's state and the house's keys. Clocks play no part. */
export function advance(draft: Draft): void {
  for (let before = -1; before !== draft.events.length;) {
    before = draft.events.length;
    const { round } = draft.view;
    if (!round) betweenRounds(draft);
    else if (round.phase === 'betting') whileBetting(draft, round);
    else if (!round.cutShort && usesRevokedKey(draft))
      draft.emit({ type: 'cut-short', reason: 'key-revoked' });
    else if (round.phase === 'revealing') whileRevealing(draft, round);
    else if (round.phase === 'playing') whilePlaying(draft, round);
  }
}

/** Fires the clocks that have run out. Only a tick does this, so a move that is queued before it still counts. */
export function fireClocks(draft: Draft): void {
  const isDue = (deadline: number | null | undefined): boolean =>
    typeof deadline === 'number' && deadline <= draft.context.now;

  if (draft.view.status === 'open') {
    for (const seat of draft.view.seats) {
      if (isDue(seat.idleDeadline) && !liveBetAt(draft.view.round, seat.seat)) standUp(draft, seat, 'idle');
    }
  }
  const { round } = draft.view;
  if (round?.phase === 'betting' && isDue(round.deadline)) lock(draft);
  if (round?.phase === 'revealing' && isDue(round.deadline)) withholdUnrevealed(draft);
  if (round?.phase === 'playing') {
    for (const { seat } of round.bets) {
      if (isDue(liveBetAt(draft.round, seat)?.moveDeadline)) timeOut(draft, seat);
    }
  }
}

function betweenRounds(draft: Draft): void {
  const { nextConfig, status } = draft.view;
  if (nextConfig) draft.emit({ type: 'changed', config: nextConfig });
  for (const seat of draft.view.seats) {
    if (seat.leaving) standUp(draft, seat, seat.leaving);
    else if (status === 'closed') standUp(draft, seat, 'table-closed');
    else if (seat.seat >= draft.view.config.seats) standUp(draft, seat, 'table-changed');
  }
  if (status !== 'closed') commit(draft);
}

function whileBetting(draft: Draft, round: Round): void {
  const reason = reasonToCancel(draft, round);
  const mayStillBet = (seat: Seat): boolean =>
    seat.stack >= draft.view.config.minBet && !liveBetAt(round, seat.seat);
  if (reason) cancel(draft, reason);
  else if (round.bets.length > 0 && !draft.view.seats.some(mayStillBet)) lock(draft);
}

function reasonToCancel(draft: Draft, round: Round): CancelReason | undefined {
  const { custody, context, view } = draft;
  if (usesRevokedKey(draft)) return 'key-revoked';
  // Another process may hold a backup, whose open commitment has been played and published since.
  if (custody.process !== context.process) return 'store-restarted';
  if (round.bets.length > 0) return undefined;
  if (view.status === 'closed') return 'table-closed';
  if (view.nextConfig) return 'table-changed';
  const { signing, sealing, vrf } = context.keys.current;
  const { keys } = custody;
  if (keys.signing !== signing || keys.sealing !== sealing || (keys.vrf ?? vrf) !== vrf) return 'key-rotated';
  return undefined;
}

function usesRevokedKey({ custody: { keys }, context }: Draft): boolean {
  return context.keys.isRevoked(keys.signing) || (keys.vrf !== undefined && context.keys.isRevoked(keys.vrf));
}

function whileRevealing(draft: Draft, round: Round): void {
  if (round.bets.some((bet) => bet.seed === undefined && !bet.withheld)) {
    if (round.cutShort) withholdUnrevealed(draft);
  } else if (round.bets.every((bet) => bet.withheld)) {
    settle(draft);
  } else if (draft.view.config.scheme === 'vrf') {
    draft.emit({ type: 'dealing', deadline: draft.context.now + DEAL_GRACE_MS });
  } else {
    deal(draft, {});
  }
}

function whilePlaying(draft: Draft, round: Round): void {
  const waiting = round.bets.filter((bet) => bet.moveDeadline !== null);
  const isLeaving = (seat: number): boolean =>
    draft.view.seats.some((taken) => taken.seat === seat && taken.leaving);
  const absent = waiting.find(({ seat }) => round.cutShort !== undefined || isLeaving(seat));
  if (waiting.length === 0) settle(draft);
  else if (absent) timeOut(draft, absent.seat);
}
