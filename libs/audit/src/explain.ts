import { bytesToHex } from '@noble/hashes/utils.js';
import { drawMines, hashFraction, mineHash, tilePosition } from '#dealer/board';
import { bytesPerDraw, readDraw, Shoe, shoeBlock } from '#dealer/shoe';
import { blackjack } from '#games/blackjack/game';
import { mines } from '#games/mines/game';
import type { MinesOptions } from '#games/mines/rules';
import { joinSeeds, vrfOutput } from '#games/seeds';
import { hmacSha256Hex } from '#primitives';
import type { RecordedMove } from '#protocol/statements';
import type { CheckedRound } from './check-record.js';

export interface VrfStep {
  readonly request: string;
  readonly proof: string;
  readonly output: string;
}

export interface CardStep {
  readonly card: string;
  readonly to: number | 'dealer';
  /** In the shoe, from 0. */
  readonly position: number;
  /** Which of `blocks` the card was read from, and at which byte. */
  readonly block: number;
  readonly offset: number;
  /** The card's number. */
  readonly draw: number;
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

export interface MineStep {
  /** The first 8 bytes of the BLAKE2b-512 hash, in hex. */
  readonly bytes: string;
  readonly fraction: number;
  readonly tilesLeft: number;
  readonly position: number;
  readonly tile: number;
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

  const blocks: string[] = [];
  const sources: Omit<CardStep, 'card' | 'to'>[] = [];
  const width = bytesPerDraw(rules.decks);
  const needed = Math.max(...positions) + 1;
  for (let block = 0; sources.length < needed; block++) {
    const bytes = shoeBlock(serverSeed, clientSeed, block);
    blocks.push(bytesToHex(bytes));
    for (let offset = 0; offset < bytes.length && sources.length < needed; offset += width) {
      const draw = readDraw(bytes, offset, width);
      if (draw === shoe.card(sources.length)) sources.push({ position: sources.length, block, offset, draw });
    }
  }
  const cards = reads.flatMap((event, index): CardStep[] => {
    const source = sources[positions[index] ?? -1];
    if (!source || !('card' in event)) return [];
    return [{ card: event.card, to: event.type === 'card' ? event.seat : 'dealer', ...source }];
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
    const steps = drawMines(random, size, (options as MinesOptions).mines).map((tile, mine): MineStep => {
      const hash = mineHash(random, mine);
      const fraction = hashFraction(hash);
      const tilesLeft = size - mine;
      const bytes = bytesToHex(hash.subarray(0, 8));
      return { bytes, fraction, tilesLeft, position: tilePosition(fraction, tilesLeft), tile };
    });
    return { seat, request, random, mines: steps };
  });
}
