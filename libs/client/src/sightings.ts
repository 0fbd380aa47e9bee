import type { Note } from '#protocol/statements';
import { MAX_SEATS, type TableView } from '#protocol/table-view';
import { MIN_CLOCK_MS } from '#table/config';
import { gameNamed } from '#table/view';
import type { Part, Seen } from './evidence.js';

/** Seven full Mines boards take under 500. */
const MAX_MOVES = 1_000;

export function note(list: string[], problem: string): void {
  if (!list.includes(problem)) list.push(problem);
}

/** Throws for a view that no table could have, and so keeps a table from growing without end. */
export function assertPossible(id: string, view: TableView): void {
  const { seats, round, config } = view;
  gameNamed(config.game);
  if (view.id !== id) throw new Error('the view of another table');
  if (!(config.clocks.moveMs >= MIN_CLOCK_MS)) throw new Error('no time for a move');
  if (seats.length > MAX_SEATS || (round?.bets.length ?? 0) > MAX_SEATS) throw new Error('too many seats');
  if (round && !(Number.isSafeInteger(round.number) && round.moves.length <= MAX_MOVES)) {
    throw new Error('a round with no number, or with no end');
  }
}

/** Keeps what is shown of a round, and notes what contradicts an earlier sight. Returns whether any was new. */
export function see(
  seen: Seen,
  shown: { commitment: Note; lock?: Note; play?: unknown; part?: Part },
  moveCount: number,
): boolean {
  const { commitment, lock, play, part } = shown;
  if (commitment !== seen.commitment) {
    note(seen.faults, 'the round was shown with two different commitments');
    seen.rival ??= { commitment };
    // Its lock, kept beside the first commitment, would spoil that receipt.
    return false;
  }
  if (lock !== undefined && lock !== (seen.lock ?? lock)) {
    note(seen.faults, 'the round was shown with two different locks');
    seen.rival ??= { commitment, lock };
  }
  const isNewLock = seen.lock === undefined && lock !== undefined;
  if (isNewLock) Object.assign(seen, { lock, lockSeenUnixMs: Date.now() });

  // What another tab noted may be ahead of this one, so a view from before the deal contradicts nothing.
  if (play === undefined) return isNewLock;
  const earlier = seen.plays.findLast((kept) => kept.moveCount === moveCount);
  if (!earlier) seen.plays.push({ moveCount, play, part });
  else if (earlier.play !== play && JSON.stringify(earlier.play) !== JSON.stringify(play)) {
    note(seen.faults, 'the deal changed after it was shown');
  } else if (JSON.stringify(earlier.part) !== JSON.stringify(part)) {
    note(seen.faults, 'your seat, stake or turn changed with no move');
  }
  return isNewLock || !earlier;
}

/** Returns whether the chips are other than when last seen. */
export function seeChips(seen: Seen, chips: number | undefined, isBeyondDoubt: boolean): boolean {
  const before = seen.chips;
  seen.chips = chips;
  if (before !== undefined && chips !== undefined && before !== chips) {
    const change = `your chips at the table went from ${before} to ${chips} with no result`;
    if (isBeyondDoubt) seen.faults.push(change);
    else seen.doubts[0] = `${change}, which is wrong unless you sat down again on another device`;
  }
  return before !== chips;
}
