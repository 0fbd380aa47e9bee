export const ACE = 1;
export const TEN = 10;
export const BEST_TOTAL = 21;

/** An ace counts 1. `card` is a name such as `As`, `7d` or `10h`. */
export function cardValue(card: string): number {
  const first = card.charCodeAt(0);
  if (first === 0x41) return ACE;
  return first >= 0x32 && first <= 0x39 ? first - 0x30 : TEN;
}

/** Whether an ace can count 11. `hardTotal` counts every ace as 1. */
export function isSoft(hardTotal: number, hasAce: boolean): boolean {
  return hasAce && hardTotal + 10 <= BEST_TOTAL;
}

export interface Cards {
  /** Names such as `As`, `7d` or `10h`, in the order dealt. */
  cards: string[];
  total: number;
  /** Whether `total` counts an ace as 11. */
  soft: boolean;
}

export function addCard(holder: Cards, card: string): void {
  const value = cardValue(card);
  const hardTotal = holder.total - (holder.soft ? 10 : 0) + value;
  holder.cards.push(card);
  holder.soft = isSoft(hardTotal, holder.soft || value === ACE);
  holder.total = holder.soft ? hardTotal + 10 : hardTotal;
}

export function isTwoCard21(holder: Cards): boolean {
  return holder.total === BEST_TOTAL && holder.cards.length === 2;
}

/** The value of one of the cards held, or 0 if it has not been dealt. */
export function valueAt(holder: Cards, index: number): number {
  const card = holder.cards[index];
  return card === undefined ? 0 : cardValue(card);
}
