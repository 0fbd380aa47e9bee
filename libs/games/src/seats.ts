import { GameInputError } from './game.js';

export function findSeat<Seat extends { readonly seat: number }>(
  seats: readonly Seat[],
  seat: number,
): Seat | undefined {
  for (const candidate of seats) if (candidate.seat === seat) return candidate;
  return undefined;
}

export function requireSeat<Seat extends { readonly seat: number }>(
  seats: readonly Seat[],
  seat: number,
): Seat {
  const found = findSeat(seats, seat);
  if (!found) throw new GameInputError('seat', `${seat} is not in this round`);
  return found;
}

export function illegalMove(seat: number): GameInputError {
  return new GameInputError('move', `is not one that seat ${seat} can make now`);
}
