import type { VNode } from 'preact';
import { chips } from './chips.js';

/** In hundredths. A chip's colour goes by its place here. */
export const DENOMINATIONS = [1, 10, 100, 500, 2_500, 10_000, 50_000, 250_000, 1e6, 1e7, 1e8, 1e9];
const COLOURS = ['#66707a', '#b04a86', '#2c66b8', '#c2362c', '#1c7c47', '#23262b', '#6d3fb0', '#a3590f'];
const TALLEST = 5;

export function chipColour(denomination: number): string | undefined {
  return COLOURS[DENOMINATIONS.indexOf(denomination) % COLOURS.length];
}

export function ChipStack({ amount }: { amount: number }): VNode {
  const pile: number[] = [];
  let rest = amount;
  for (const value of DENOMINATIONS.toReversed()) {
    for (; rest >= value && pile.length < TALLEST; rest -= value) pile.push(value);
  }
  return (
    <span class="chip-stack">
      <span class="pile" aria-hidden="true">
        {pile.map((value, height) => (
          <i key={height} class="chip" style={{ '--chip': chipColour(value), '--height': height }} />
        ))}
      </span>
      {chips(amount)}
    </span>
  );
}
