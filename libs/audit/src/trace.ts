import { bytesToHex } from '@noble/hashes/utils.js';
import { drawMines, hashFraction, mineHash, tilePosition } from '#dealer/board';
import { cardName } from '#dealer/card';
import { bytesPerDraw, readDraw, Shoe, shoeBlock } from '#dealer/shoe';

export interface DrawStep {
  readonly card: string;
  /** In the shoe, from 0. */
  readonly position: number;
  /** Which of the blocks the card was read from, at which byte, and the bytes there in hex. */
  readonly block: number;
  readonly offset: number;
  readonly bytes: string;
  /** The card's number. */
  readonly draw: number;
}

export interface ShoeTrace {
  /** Hex SHA-512 hashes, as far as they were read. */
  readonly blocks: readonly string[];
  readonly draws: readonly DrawStep[];
}

export interface MineStep {
  /** The first 8 bytes of the BLAKE2b-512 hash, in hex. */
  readonly bytes: string;
  readonly fraction: number;
  readonly tilesLeft: number;
  readonly position: number;
  readonly tile: number;
}

/** Finds the shoe's first cards in its hashes, so that a reader can follow the draws by eye. */
export function traceShoe(serverSeed: string, clientSeed: string, decks: number, count: number): ShoeTrace {
  const shoe = new Shoe(serverSeed, clientSeed, decks);
  const width = bytesPerDraw(decks);
  const blocks: string[] = [];
  const draws: DrawStep[] = [];
  for (let block = 0; draws.length < count; block++) {
    const hash = shoeBlock(serverSeed, clientSeed, block);
    blocks.push(bytesToHex(hash));
    for (let offset = 0; offset < hash.length && draws.length < count; offset += width) {
      const draw = readDraw(hash, offset, width);
      if (draw !== shoe.card(draws.length)) continue;
      const bytes = bytesToHex(hash.subarray(offset, offset + width));
      draws.push({ card: cardName(draw), position: draws.length, block, offset, bytes, draw });
    }
  }
  return { blocks, draws };
}

export function traceMines(random: string, size: number, count: number): MineStep[] {
  return drawMines(random, size, count).map((tile, mine) => {
    const hash = mineHash(random, mine);
    const fraction = hashFraction(hash);
    const tilesLeft = size - mine;
    const bytes = bytesToHex(hash.subarray(0, 8));
    return { bytes, fraction, tilesLeft, position: tilePosition(fraction, tilesLeft), tile };
  });
}
