import type { VNode } from 'preact';
import { toneOf } from '../parts/chips.js';

interface BarChartProps {
  readonly bars: readonly { readonly label: string; readonly value: number }[];
  readonly show: (value: number) => string;
  /** Colours gains and losses. */
  readonly isSigned: boolean;
}

const WIDTH = 300;
const HEIGHT = 150;
const MARGIN = 18;

export function BarChart({ bars, show, isSigned }: BarChartProps): VNode {
  const values = bars.map(({ value }) => value);
  const [least, most] = [Math.min(0, ...values), Math.max(0, ...values)];
  const yOf = (value: number): number =>
    MARGIN + HEIGHT * (most === least ? 1 : (most - value) / (most - least));
  const slot = WIDTH / bars.length;
  const told = bars.map(({ label, value }) => `${label}: ${show(value)}`);
  const foot = HEIGHT + 2 * MARGIN - 2;
  return (
    <svg
      class="chart"
      viewBox={`0 0 ${WIDTH} ${HEIGHT + 2 * MARGIN}`}
      role="img"
      aria-label={told.join('; ')}
    >
      {[...new Set([least, most])].map((value) => (
        <g key={value}>
          <path d={`M0 ${yOf(value)}H${WIDTH}`} class="guide" />
          <text y={yOf(value) - 5}>{show(value)}</text>
        </g>
      ))}
      <path d={`M0 ${yOf(0)}H${WIDTH}`} />
      {bars.map(({ label, value }, index) => (
        <rect
          key={label}
          class={isSigned ? toneOf(value) : ''}
          x={index * slot + 2}
          width={slot - 4}
          y={Math.min(yOf(0), yOf(value)) - (value === 0 ? 1 : 0)}
          height={Math.max(1, Math.abs(yOf(value) - yOf(0)))}
          rx="2"
        >
          <title>{told[index]}</title>
        </rect>
      ))}
      <text y={foot}>{bars[0]?.label}</text>
      <text x={WIDTH} y={foot} text-anchor="end">
        {bars.at(-1)?.label}
      </text>
    </svg>
  );
}
