import { counted } from '#audit/counted';

export function percent(share: number): string {
  return `${Number((share * 100).toFixed(2))}%`.replace('-', '−');
}

/** The libraries word their reasons as clauses. */
export function sentence(clause: string): string {
  return clause.charAt(0).toUpperCase() + clause.slice(1) + (/[.?]$/.test(clause) ? '' : '.');
}

export function messageOf(error: unknown): string {
  return sentence(error instanceof Error ? error.message : String(error));
}

const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export function moment(at: number | string): string {
  return MOMENT.format(new Date(at));
}

const UNITS_MS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
  ['second', 1_000],
] as const;

/** In the largest unit of which it holds two, rounded down. */
export function duration(ms: number): string {
  const [unit, unitMs] = UNITS_MS.find(([, length]) => ms >= 2 * length) ?? UNITS_MS[3];
  return counted(Math.max(0, Math.floor(ms / unitMs)), unit);
}
