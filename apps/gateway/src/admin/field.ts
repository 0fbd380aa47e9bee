import { applyDecorators } from '@nestjs/common';
import { Type } from 'class-transformer';
import { IsIn, IsObject, Matches, ValidateIf, ValidateNested } from 'class-validator';
import { ApiProperty } from '../api-docs.js';
import { IsWhole } from '../fields.js';

/** The part of JSON Schema that the OpenAPI document uses. */
export type Schema = Readonly<Record<string, unknown>>;

export interface FieldOptions {
  readonly optional?: boolean;
  readonly nullable?: boolean;
}

function field(schema: Schema, options: FieldOptions, ...checks: PropertyDecorator[]): PropertyDecorator {
  const { optional = false, nullable = false } = options;
  const isGiven = (_: object, value: unknown): boolean =>
    !(optional && value === undefined) && !(nullable && value === null);
  const described = ApiProperty({ ...schema, required: !optional, ...(nullable && { nullable }) });
  return applyDecorators(described, ValidateIf(isGiven), ...checks);
}

/** `expected` completes the sentence "<field> must be …". */
export function TextField(pattern: RegExp, expected: string, options: FieldOptions = {}): PropertyDecorator {
  const check = Matches(pattern, { message: `$property must be ${expected}` });
  return field({ type: 'string', description: expected }, options, check);
}

export function ChoiceField(choices: readonly string[], options: FieldOptions = {}): PropertyDecorator {
  const check = IsIn(choices, { message: `$property must be one of ${choices.join(', ')}` });
  return field({ type: 'string', enum: choices }, options, check);
}

export function WholeField(
  minimum: number,
  maximum: number,
  description: string,
  options: FieldOptions = {},
): PropertyDecorator {
  return field({ type: 'integer', minimum, maximum, description }, options, IsWhole(minimum, maximum));
}

export function ObjectField(type: new () => object, options: FieldOptions = {}): PropertyDecorator {
  return field(
    { type },
    options,
    IsObject(),
    ValidateNested(),
    Type(() => type),
  );
}

/** For a value that the code which takes it checks. */
export function UncheckedField(schema: Schema): PropertyDecorator {
  return field(schema, { optional: true });
}
