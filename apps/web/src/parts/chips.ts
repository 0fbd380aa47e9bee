const WHOLE = new Intl.NumberFormat('en-US');

/** Hundredths as chips, such as `1,250` or `12.50`. Never goes through a fraction, so it is exact. */
export function chips(hundredths: number | bigint): string {
  const amount = BigInt(hundredths);
  if (amount < 0n) return `−${chips(-amount)}`;
  const rest = amount % 100n;
  return WHOLE.format(amount / 100n) + (rest === 0n ? '' : `.${String(rest).padStart(2, '0')}`);
}

export function signedChips(hundredths: number): string {
  return (hundredths > 0 ? '+' : '') + chips(hundredths);
}

/** For a field that `typedChips` reads back. */
export function plainChips(hundredths: number): string {
  return chips(hundredths).replaceAll(',', '');
}

/** Hundredths from `12`, `12.5` or `12,50`. `1,000` could be two amounts, and so is none. */
export function typedChips(text: string): number | undefined {
  const match = /^(\d{0,12})(?:[.,](\d{0,2}))?$/.exec(text.replace(/\s/g, ''));
  if (!match || !/\d/.test(text)) return undefined;
  const [, whole = '', fraction = ''] = match;
  return Number(whole) * 100 + Number(fraction.padEnd(2, '0'));
}

export function toneOf(net: number): 'good' | 'bad' | 'even' {
  return net > 0 ? 'good' : net < 0 ? 'bad' : 'even';
}
