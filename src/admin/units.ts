import { InvalidArgumentError } from 'commander';

const UNIT_MS = { ms: 1, s: 1_000, m: 60_000, h: 3_600_000, d: 86_400_000 } as const;

/** Hundredths, from chips such as `12.50`. A comma is refused: it means decimals to some, thousands to others. */
export function parseChips(text: string): number {
  const [, whole, fraction = ''] = /^(\d{1,13})(?:\.(\d{1,2}))?$/.exec(text.trim()) ?? [];
  if (whole === undefined) {
    throw new InvalidArgumentError(
      'Give chips as digits with at most two decimals after a point, such as 1200.50.',
    );
  }
  return Number(whole + fraction.padEnd(2, '0'));
}

export function parseDurationMs(text: string): number {
  const [, count, unit] = /^(\d{1,10}) *(ms|s|m|h|d)$/.exec(text.trim()) ?? [];
  if (count === undefined)
    throw new InvalidArgumentError('Give a whole number and a unit: 500ms, 15s, 5m, 12h or 30d.');
  return Number(count) * UNIT_MS[unit as keyof typeof UNIT_MS];
}

/** In the largest unit that is exact. */
export function showDuration(ms: number): string {
  const [unit, size] = Object.entries(UNIT_MS).findLast(([, each]) => ms % each === 0) ?? ['ms', 1];
  return `${ms / size}${unit}`;
}

export function parseCount(text: string): number {
  if (!/^\d{1,9}$/.test(text.trim())) throw new InvalidArgumentError('Give a whole number.');
  return Number(text);
}
