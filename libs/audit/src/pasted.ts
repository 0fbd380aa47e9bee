import { InputError } from './input-error.js';

const QUOTED = /^["'‘“`](.*)["'’”`][,;]?$/;

/** Without the quotes around it, and without the invisible characters that copying from a page brings along. */
export function unwrapped(text: string): string {
  return text
    .replace(/\p{Cf}/gu, '')
    .trim()
    .replace(QUOTED, '$1')
    .trim();
}

/** What is left of pasted hex without spaces, line breaks, quotes around it and a leading `0x`. */
export function bareHex(text: string): string {
  return unwrapped(text.replace(/\s/g, '')).replace(/^0x/i, '');
}

/** Lower-case hex, from hex in any case with spaces, line breaks, quotes around it or a leading `0x`. */
export function pastedHex(field: string, text: string, ...allowedBytes: number[]): string {
  const hex = bareHex(text);
  const stray = /[^0-9a-fA-F]/u.exec(hex);
  if (stray) {
    throw new InputError(
      `${field} must be hex, but character ${stray.index + 1} is ${JSON.stringify(stray[0])}`,
    );
  }
  if (allowedBytes.length > 0 && !allowedBytes.includes(hex.length / 2)) {
    const digits = allowedBytes.map((bytes) => bytes * 2).join(' or ');
    throw new InputError(`${field} must have ${digits} hex digits, but has ${hex.length}`);
  }
  if (hex.length % 2 !== 0) {
    throw new InputError(`${field} must have an even number of hex digits, but has ${hex.length}`);
  }
  return hex.toLowerCase();
}

export function pastedInteger(field: string, text: string, least: number, most: number): number {
  const value = /^\d+$/.test(text.trim()) ? Number(text) : NaN;
  if (!(value >= least && value <= most)) {
    throw new InputError(
      `${field} must be a whole number from ${least} to ${most}, not ${JSON.stringify(text)}`,
    );
  }
  return value;
}
