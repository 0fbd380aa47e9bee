import { Transform } from 'class-transformer';
import { Matches, ValidateBy } from 'class-validator';
import { ID_PATTERN } from '#protocol/statements';

export function IsId(): PropertyDecorator {
  return Matches(ID_PATTERN, { message: '$property must be 1 to 64 letters, digits, - or _' });
}

export function IsHash(): PropertyDecorator {
  return Matches(/^[0-9a-f]{64}$/i, { message: '$property must be 64 hex digits' });
}

export function IsWhole(min: number, max: number = Number.MAX_SAFE_INTEGER): PropertyDecorator {
  return ValidateBy({
    name: 'isWhole',
    validator: {
      validate: (value: unknown) => Number.isInteger(value) && Number(value) >= min && Number(value) <= max,
      defaultMessage: () => `$property must be a whole number from ${min} to ${max}`,
    },
  });
}

/** One line of printable text. The controls that reverse or hide neighbouring text are refused too. */
export const DISPLAY_NAME = /^(?=.*\S)[^\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}]{1,40}$/u;

export function IsDisplayName(): PropertyDecorator {
  return Matches(DISPLAY_NAME, {
    message: '$property must be 1 to 40 printable characters',
  });
}

/** In a path or a query a number arrives as text. Only digits count: `Number` would read an empty value as 0. */
export function FromDigits(): PropertyDecorator {
  return Transform(({ value }: { value: unknown }) =>
    typeof value === 'string' && /^\d+$/.test(value) ? Number(value) : value,
  );
}
