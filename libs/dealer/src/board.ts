import { blake2b512 } from '#primitives';

/** The first 8 bytes of a hash as a little-endian integer, rounded to a double, over 2^64. It can be 1. */
export function hashFraction(hash: Uint8Array): number {
  let low = 0;
  let high = 0;
  for (let index = 3; index >= 0; index--) {
    low = low * 256 + (hash[index] ?? 0);
    high = high * 256 + (hash[index + 4] ?? 0);
  }
  // Only the addition rounds, so this equals converting the whole integer.
  return (high * 2 ** 32 + low) / 2 ** 64;
}

export function mineHash(random: string, mine: number): Uint8Array {
  return blake2b512(`${random}-${mine}`);
}

/** Which of the tiles left a fraction from 0 to 1 chooses. */
export function tilePosition(fraction: number, tilesLeft: number): number {
  return Math.min(Math.floor(fraction * tilesLeft), tilesLeft - 1);
}

/** The mined tiles, in the order drawn. Tiles count from 0, row by row. */
export function drawMines(random: string, size: number, mines: number): number[] {
  if (!Number.isInteger(size) || !Number.isInteger(mines) || mines < 1 || mines >= size) {
    throw new RangeError(`a board of ${size} tiles cannot hold ${mines} mines and a safe tile`);
  }
  const tiles: number[] = [];
  for (let tile = 0; tile < size; tile++) tiles.push(tile);
  const drawn: number[] = [];
  for (let mine = 0; mine < mines; mine++) {
    drawn.push(...tiles.splice(tilePosition(hashFraction(mineHash(random, mine)), tiles.length), 1));
  }
  return drawn;
}
