export interface Analysis<Strategy = unknown> {
  /** What the strategy gets back on average for each unit first bet: 0.995 is a house edge of 0.5%. */
  readonly returnToPlayer: number;
  /** Plain JSON, for `suggestMove`. */
  readonly strategy: Strategy;
}

/** How to play a game well, and what that returns. Kept apart from `Game`, so that it loads only when needed. */
export interface GameOdds<Rules = unknown, Options = unknown, View = unknown, Strategy = unknown> {
  analyse(rules: Rules): Analysis<Strategy>;
  /** One of `legalMoves`, which is not empty. */
  suggestMove(strategy: Strategy, view: View, seat: number, legalMoves: readonly string[]): string;
  suggestOptions(rules: Rules): Options;
}
