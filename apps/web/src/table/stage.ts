import { useEffect, useRef } from 'preact/hooks';
import type { Table } from '#client/table';
import type { Note } from '#protocol/statements';
import type { Bet, FinishedRound, Seat, TableView } from '#protocol/table-view';
import { gameView } from '../games/catalog.js';
import { useRedraw } from '../parts/hooks.js';

const FRAME_MS = 620;
const RESULT_MS = 1_600;

/** What is on the table. The service starts the next round at once, so this may still be the last one. */
export interface Stage<Play = unknown> {
  readonly round: number | undefined;
  readonly play: Play | undefined;
  readonly bets: readonly Bet[];
  /** With the stacks that go with `play`. */
  readonly seats: readonly Seat[];
  /** `ending`: the round is over, and its last steps are being shown. */
  readonly state: 'live' | 'ending' | 'ended';
  /** The signed result of an ended round. */
  readonly result?: Note;
  /** The player's part in an ended round. */
  readonly outcome?: { readonly staked: number; readonly payout: number };
}

interface Ending {
  readonly finished: FinishedRound;
  readonly frames: readonly unknown[];
  readonly startMs: number;
}

function betIndex({ bets }: FinishedRound, player: string | undefined): number {
  return bets.findIndex((bet) => bet.player === player && !bet.withheld);
}

function endingOf(finished: FinishedRound, startMs: number): Ending {
  const isStill = matchMedia('(prefers-reduced-motion: reduce)').matches;
  return { finished, startMs, frames: isStill ? [] : gameView(finished.game).lastSteps(finished.play) };
}

function endMs({ startMs, frames }: Ending): number {
  return startMs + frames.length * FRAME_MS + RESULT_MS;
}

function endingStage(view: TableView, player: string | undefined, ending: Ending, nowMs: number): Stage {
  const { finished, frames, startMs } = ending;
  const { number: round, bets, payouts } = finished;
  const frame = frames[Math.floor((nowMs - startMs) / FRAME_MS)];
  if (frame !== undefined) {
    const seats = view.seats.map((seat) => ({
      ...seat,
      stack: Math.max(0, seat.stack - (payouts[betIndex(finished, seat.player)] ?? 0)),
    }));
    return { round, play: frame, bets, seats, state: 'ending' };
  }
  const own = betIndex(finished, player);
  const outcome = bets[own] && { staked: bets[own].staked, payout: payouts[own] ?? 0 };
  return {
    round,
    play: finished.play,
    bets,
    seats: view.seats,
    state: 'ended',
    result: finished.record.result,
    outcome,
  };
}

/** Paces the end of each round for people. It never keeps a player from a hand that they must play. */
export function useStage(table: Table, player: string | undefined): Stage {
  const { view, ownBet } = table;
  const { round, previous } = view;
  const nowMs = performance.now();
  const roundAtArrival = useRef(previous?.number);
  const held = useRef<Ending | undefined>(undefined);

  if (previous?.play !== undefined && previous.number !== held.current?.finished.number) {
    const isOwn = betIndex(previous, player) >= 0;
    const isOld = previous.number === roundAtArrival.current;
    const isFree = !held.current || nowMs >= endMs(held.current);
    if (isOwn || (isFree && !isOld)) held.current = endingOf(previous, isOld ? -Infinity : nowMs);
  }
  const ending = held.current?.finished.game === view.config.game ? held.current : undefined;
  const isHolding = ending !== undefined && nowMs < endMs(ending);

  const redraw = useRedraw();
  useEffect(() => {
    if (!isHolding) return undefined;
    const timer = setTimeout(
      redraw,
      FRAME_MS - ((nowMs - ending.startMs) % FRAME_MS) - (performance.now() - nowMs),
    );
    return () => clearTimeout(timer);
  });

  // A result stays until the next deal, unless someone that it belongs to has left.
  const lingers =
    ending?.finished.number === previous?.number &&
    round?.play === undefined &&
    ending?.finished.bets.every((bet) =>
      view.seats.some((seat) => seat.seat === bet.seat && seat.player === bet.player),
    );
  if (ending && !ownBet && (isHolding || lingers)) return endingStage(view, player, ending, nowMs);
  return {
    round: round?.number,
    play: round?.play,
    bets: round?.bets ?? [],
    seats: view.seats,
    state: 'live',
  };
}
