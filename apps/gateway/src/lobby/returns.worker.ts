import { analyse } from '#games/odds';

export default function returnToPlayer({ game, rules }: { game: string; rules: unknown }): number {
  return analyse(game, rules).returnToPlayer;
}
