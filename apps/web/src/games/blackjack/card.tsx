import './card.css';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';

/** Each is drawn in a square of 100. */
const SUITS: Record<string, { name: string; path: string } | undefined> = {
  s: {
    name: 'spades',
    path: 'M50 2C38 22 8 38 8 60c0 20 25 26 38 10-1 12-5 21-13 28h34c-8-7-12-16-13-28 13 16 38 10 38-10C92 38 62 22 50 2z',
  },
  h: { name: 'hearts', path: 'M50 96C38 74 5 56 5 30 5 3 42-3 50 26 58-3 95 3 95 30c0 26-33 44-45 66z' },
  d: { name: 'diamonds', path: 'M50 1Q67 28 88 50 67 72 50 99 33 72 12 50 33 28 50 1z' },
  c: {
    name: 'clubs',
    path: 'M38 42a21 21 0 1124 0 21 21 0 11-8 28c1 12 5 21 13 28H33c8-7 12-16 13-28a21 21 0 11-8-28z',
  },
};

const HEADWEAR: Record<string, string | undefined> = {
  K: 'M42 70l-3-23 13 11 9-17 9 17 13-11-3 23zM42 73h38v5H42zM59.500 31h3v3h3v3h-3v4h-3v-4h-3v-3h3z',
  Q: 'M44 70l-6-18 11 8 1-15 7 13 4-18 4 18 7-13 1 15 11-8-6 18zM44 73h34v4H44zM58 37a3 3 0 106 0 3 3 0 00-6 0',
  J: 'M45 38h32v20c0 11-8 17-16 21-8-4-16-10-16-21zM49 56v7l12-8 12 8v-7l-12-8z',
};

const RANK_NAMES: Record<string, string | undefined> = { A: 'ace', J: 'jack', Q: 'queen', K: 'king' };

export function cardWords(card: string): string {
  const rank = card.slice(0, -1);
  return `${RANK_NAMES[rank] ?? rank} of ${SUITS[card.slice(-1)]?.name ?? ''}`;
}

interface CardProps {
  /** Such as `10h`. Face down without it. */
  readonly card?: string;
  readonly arrives?: 'dealt' | 'turned';
  readonly delayMs?: number;
}

export function Card({ card, arrives, delayMs = 0 }: CardProps): VNode {
  // A changed delay would move a card that has already landed.
  const [style] = useState({ animationDelay: `${delayMs}ms` });
  if (card === undefined)
    return <span class={`card back ${arrives ?? ''}`} style={style} role="img" aria-label="face-down card" />;
  const rank = card.slice(0, -1);
  const suit = card.slice(-1);
  const headwear = HEADWEAR[rank];
  const pip = (x: number, y: number, size: number): VNode => (
    <path d={SUITS[suit]?.path} transform={`translate(${x} ${y}) scale(${size / 100})`} />
  );
  return (
    <svg
      class={`card ${'hd'.includes(suit) ? 'red' : ''} ${arrives ?? ''}`}
      style={style}
      viewBox="0 0 100 140"
      role="img"
      aria-label={cardWords(card)}
    >
      <text x="21" y="35" textLength={rank === '10' ? 34 : undefined} lengthAdjust="spacingAndGlyphs">
        {rank}
      </text>
      {pip(9, 42, 24)}
      {headwear ? (
        <g transform="translate(4 10)">
          <rect class="portrait" x="34" y="24" width="54" height="98" rx="6" />
          <path class="gilt" d={headwear} />
          {pip(45, 84, 32)}
        </g>
      ) : (
        pip(36, 72, 56)
      )}
    </svg>
  );
}
