import { GameInputError } from './game.js';

export interface FieldCheck<Value> {
  /** Completes the sentence "<field> must be …". */
  readonly expected: string;
  readonly accepts: (value: unknown) => value is Value;
}

export type FieldChecks<Shape> = { readonly [Field in keyof Shape]: FieldCheck<Shape[Field]> };

const MAX_QUOTED_LENGTH = 40;

export function oneOf<const Value>(...values: Value[]): FieldCheck<Value> {
  const choices = values.map((value) => JSON.stringify(value));
  return {
    expected: `${choices.slice(0, -1).join(', ')} or ${choices.slice(-1).join('')}`,
    accepts: (value): value is Value => values.includes(value as Value),
  };
}

export function integerBetween(least: number, most: number): FieldCheck<number> {
  return {
    expected: `a whole number from ${least} to ${most}`,
    accepts: (value): value is number =>
      typeof value === 'number' && Number.isInteger(value) && value >= least && value <= most,
  };
}

export const trueOrFalse: FieldCheck<boolean> = oneOf(true, false);

/** Users' text goes into a message escaped and short, so that the message stays one line. */
function quote(value: unknown): string {
  if (typeof value === 'object' && value !== null) return Array.isArray(value) ? 'a list' : 'an object';
  if (typeof value !== 'string') return String(value);
  return JSON.stringify(value.length > MAX_QUOTED_LENGTH ? `${value.slice(0, MAX_QUOTED_LENGTH)}…` : value);
}

export function checkField<Value>(field: string, value: unknown, check: FieldCheck<Value>): Value {
  if (check.accepts(value)) return value;
  const found = value === undefined ? 'but is missing' : `not ${quote(value)}`;
  throw new GameInputError(field, `must be ${check.expected}, ${found}`);
}

/** Returns the fields in the order of `checks`, so that equal inputs always give the same JSON. */
export function readFields<Shape extends object>(
  name: string,
  input: unknown,
  checks: FieldChecks<Shape>,
  defaults: Partial<Shape> = {},
): Shape {
  if (input !== undefined && (typeof input !== 'object' || input === null || Array.isArray(input))) {
    throw new GameInputError(name, `must be an object, not ${quote(input)}`);
  }
  const given: Record<string, unknown> = { ...input };
  const fields = Object.keys(checks) as (keyof Shape & string)[];
  const stranger = Object.keys(given).find((field) => !Object.hasOwn(checks, field));
  if (stranger !== undefined) {
    const known = fields.length > 0 ? `the fields are ${fields.join(', ')}` : 'this game has none';
    const shown = /^\w{1,40}$/.test(stranger) ? stranger : quote(stranger);
    throw new GameInputError(shown, `is not a field of the ${name}: ${known}`);
  }
  const entries = fields.map((field) => {
    const value = given[field] === undefined ? defaults[field] : given[field];
    return [field, checkField(field, value, checks[field])];
  });
  return Object.fromEntries(entries) as Shape;
}
