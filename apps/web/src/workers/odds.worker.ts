import { analyse, suggestMove } from '#games/odds';
import { offer } from './remote.js';

const strategies = new Map<string, unknown>();

function suggest(
  game: string,
  rules: unknown,
  play: unknown,
  seat: number,
  moves: readonly string[],
): string {
  const terms = JSON.stringify([game, rules]);
  if (!strategies.has(terms)) strategies.set(terms, analyse(game, rules).strategy);
  return suggestMove(game, strategies.get(terms), play, seat, moves);
}

const jobs = { suggest };
export type OddsJobs = typeof jobs;
offer(jobs);
