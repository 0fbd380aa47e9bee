import { sha512 } from '#primitives';
import { CARDS_PER_DECK } from './card.js';

export const MAX_DECKS = 8;
/** A table whose lanes could be shorter than this cannot be created. */
export const MIN_LANE_CARDS = 26;

const NO_BYTES: Uint8Array = new Uint8Array(0);

/** One of the hashes that a shoe's cards are read from. */
export function shoeBlock(serverSeed: string, clientSeed: string, block: number): Uint8Array {
  return sha512(block === 0 ? serverSeed + clientSeed : `${serverSeed}${clientSeed}#${block}`);
}

export function bytesPerDraw(decks: number): 1 | 2 {
  return decks <= 4 ? 1 : 2;
}

/** The number that a block holds at this offset. It is the next card unless it is too large or was seen. */
export function readDraw(block: Uint8Array, offset: number, width: 1 | 2): number {
  const first = block[offset] ?? 0;
  return width === 1 ? first : ((first & 1) << 8) | (block[offset + 1] ?? 0);
}

/** A round's shuffled cards. It hashes only as far as it is read. */
export class Shoe {
  readonly size: number;
  private readonly width: 1 | 2;
  private readonly cards: number[] = [];
  /** One bit for each card number. A plain array, because a typed one is slower to make. */
  private readonly seen = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
  private block = NO_BYTES;
  private blocksRead = 0;
  private offset = 0;

  constructor(
    private readonly serverSeed: string,
    private readonly clientSeed: string,
    decks: number,
  ) {
    if (!Number.isInteger(decks) || decks < 1 || decks > MAX_DECKS) {
      throw new RangeError(`decks must be a whole number from 1 to ${MAX_DECKS}, not ${decks}`);
    }
    this.size = CARDS_PER_DECK * decks;
    this.width = bytesPerDraw(decks);
  }

  /** The card at a position, counted from 0. */
  card(position: number): number {
    if (!Number.isInteger(position) || position < 0 || position >= this.size) {
      throw new RangeError(`position must be a whole number from 0 to ${this.size - 1}, not ${position}`);
    }
    while (this.cards.length <= position) this.draw();
    return this.cards[position] ?? 0;
  }

  private draw(): void {
    if (this.offset === this.block.length) {
      this.block = shoeBlock(this.serverSeed, this.clientSeed, this.blocksRead++);
      this.offset = 0;
    }
    const card = readDraw(this.block, this.offset, this.width);
    this.offset += this.width;
    if (card >= this.size) return;
    const word = this.seen[card >> 5] ?? 0;
    const bit = 1 << (card & 31);
    if ((word & bit) !== 0) return;
    this.seen[card >> 5] = word | bit;
    this.cards.push(card);
  }
}

/**
 * Where card `index` of a lane lies in the shoe. Seats take lanes 0 to `seatsInPlay − 1`, the dealer the
 * last. Lanes apply from two seats up: a lone seat and the dealer draw in shoe order.
 */
export function lanePosition(seatsInPlay: number, lane: number, index: number): number {
  return index * (seatsInPlay + 1) + lane;
}

export function laneLength(decks: number, seatsInPlay: number): number {
  return Math.floor((CARDS_PER_DECK * decks) / (seatsInPlay + 1));
}
