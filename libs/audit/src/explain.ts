import { Shoe } from '#dealer/shoe';
import { blackjack } from '#games/blackjack/game';
import { mines } from '#games/mines/game';
import type { MinesOptions } from '#games/mines/rules';
import { joinSeeds, vrfOutput } from '#games/seeds';
import { hmacSha256Hex } from '#primitives';
import type { RecordedMove } from '#protocol/statements';
import type { CheckedRound } from './check-record.js';
import { traceMines, traceShoe, type DrawStep, type MineStep } from './trace.js';

export interface VrfStep {
  readonly request: string;
  readonly proof: string;
  readonly output: string;
}

export interface CardStep extends DrawStep {
  readonly to: number | 'dealer';
}

export interface ShoeExplanation {
  readonly game: 'blackjack';
  readonly vrf: readonly VrfStep[];
  readonly serverSeed: string;
  readonly clientSeed: string;
  /** Hex SHA-512 hashes, as far as the round read. */
  readonly blocks: readonly string[];
  /** In the order shown. */
  readonly cards: readonly CardStep[];
}

export interface BoardsExplanation {
  readonly game: 'mines';
  readonly vrf: readonly VrfStep[];
  readonly boards: readonly {
    readonly seat: number;
    readonly request: string;
    readonly random: string;
    readonly mines: readonly MineStep[];
  }[];
}

export type Explanation = ShoeExplanation | BoardsExplanation;

type DealtFrom = NonNullable<CheckedRound['dealtFrom']>;

/** The steps from the seeds to each card or mine. Nothing for a round that `checkRecord` could not replay. */
export function explainRound({ commitment, ending, dealtFrom, view }: CheckedRound): Explanation | undefined {
  if (!dealtFrom || view === undefined || ending.type !== 'result') return undefined;
  const { entropy, secret } = dealtFrom;
  const vrfSteps = (requests: readonly string[]): VrfStep[] =>
    secret.scheme === 'vrf'
      ? requests.map((request, index) => ({
          request,
          proof: ending.proofs?.[index] ?? '',
          output: vrfOutput(secret.outputs, index),
        }))
      : [];
  if (commitment.game === blackjack.name) {
    const shoe = explainShoe(commitment.rules, dealtFrom, ending.moves);
    return { game: 'blackjack', vrf: vrfSteps(blackjack.requests(entropy)), ...shoe };
  }
  if (commitment.game === mines.name) {
    const boards = explainBoards(commitment.rules, dealtFrom);
    return { game: 'mines', vrf: vrfSteps(mines.requests(entropy)), boards };
  }
  return undefined;
}

function explainShoe(
  rulesInput: unknown,
  { bets, entropy, secret }: DealtFrom,
  moves: readonly RecordedMove[],
): Omit<ShoeExplanation, 'game' | 'vrf'> {
  const rules = blackjack.parseRules(rulesInput);
  const serverSeed = secret.scheme === 'vrf' ? vrfOutput(secret.outputs, 0) : secret.serverSeed;
  const clientSeed = joinSeeds(
    entropy.seats.map(({ seed }) => seed),
    entropy,
  );
  const shoe = new Shoe(serverSeed, clientSeed, rules.decks);

  // Watching the real rules read the shoe keeps a second copy of the dealing order out of here.
  const positions: number[] = [];
  const watched = {
    card(position: number): number {
      positions.push(position);
      return shoe.card(position);
    },
  };
  const view = blackjack.open(
    rules,
    bets.map((bet) => ({ ...bet, options: {} })),
  );
  const reads = [
    ...blackjack.start(view, watched),
    ...moves.flatMap(({ seat, move }) => blackjack.play(view, watched, seat, move)),
  ].filter((event) => 'card' in event || event.type === 'peek');

  const { blocks, draws } = traceShoe(serverSeed, clientSeed, rules.decks, Math.max(...positions) + 1);
  const cards = reads.flatMap((event, index): CardStep[] => {
    const source = draws[positions[index] ?? -1];
    if (!source || !('card' in event)) return [];
    return [{ to: event.type === 'card' ? event.seat : 'dealer', ...source }];
  });
  return { serverSeed, clientSeed, blocks, cards };
}

function explainBoards(
  rulesInput: unknown,
  { bets, entropy, secret }: DealtFrom,
): BoardsExplanation['boards'] {
  const { size } = mines.parseRules(rulesInput);
  const requests = mines.requests(entropy);
  return bets.map(({ seat, options }, index) => {
    const request = requests[index] ?? '';
    const random =
      secret.scheme === 'vrf' ? vrfOutput(secret.outputs, index) : hmacSha256Hex(secret.serverSeed, request);
    return { seat, request, random, mines: traceMines(random, size, (options as MinesOptions).mines) };
  });
}
