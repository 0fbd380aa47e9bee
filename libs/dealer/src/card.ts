export const CARDS_PER_DECK = 52;

const RANKS = 13;
const FACES = 'A 2 3 4 5 6 7 8 9 10 J Q K'.split(' ');
const SUITS = 'shdc';

/** 0 is the ace, 12 the king. */
export function rankOf(card: number): number {
  return card % RANKS;
}

/** 0 to 3: spades, hearts, diamonds, clubs. */
export function suitOf(card: number): number {
  return Math.floor(card / RANKS) % SUITS.length;
}

const NAMES = Array.from(
  { length: CARDS_PER_DECK },
  (_, card) => `${FACES[rankOf(card)] ?? ''}${SUITS.charAt(suitOf(card))}`,
);

/** Such as `5c`, `10h` or `Ks`. */
export function cardName(card: number): string {
  const name = NAMES[card % CARDS_PER_DECK];
  if (name === undefined || card < 0) throw new RangeError(`a card is a whole number from 0, not ${card}`);
  return name;
}
