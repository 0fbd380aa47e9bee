import { CARDS_PER_DECK } from '../card.js';
import { bytesPerDraw, readDraw, shoeBlock } from '../shoe.js';
import { realDealer, type Dealer } from './findings.js';

/** A control that the report must catch: it wraps a draw that is too large, where the real shoe skips it. */
export const biasedDealer: Dealer = {
  ...realDealer,
  shoe(serverSeed, clientSeed, decks) {
    const size = decks * CARDS_PER_DECK;
    const width = bytesPerDraw(decks);
    const seen = new Set<number>();
    for (let block = 0; seen.size < size; block++) {
      const bytes = shoeBlock(serverSeed, clientSeed, block);
      for (let offset = 0; offset < bytes.length; offset += width)
        seen.add(readDraw(bytes, offset, width) % size);
    }
    const cards = [...seen];
    return { card: (position) => cards[position] ?? 0 };
  },
};
