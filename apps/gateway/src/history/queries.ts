import { applyDecorators } from '@nestjs/common';
import { ApiProperty } from '../api-docs.js';
import { IsOptional } from 'class-validator';
import { LOG_PAGE_ENTRIES } from '#audit/log-entry';
import { MAX_PAGE_ITEMS } from '#history/page';
import { FromDigits, IsId, IsWhole } from '../fields.js';

interface Range {
  readonly minimum: number;
  readonly maximum?: number;
  readonly required?: boolean;
}

function Whole(description: string, { minimum, maximum, required = true }: Range): PropertyDecorator {
  return applyDecorators(
    ApiProperty({ type: 'integer', description, minimum, maximum, required }),
    FromDigits(),
    IsWhole(minimum, maximum),
    ...(required ? [] : [IsOptional()]),
  );
}

export class TablePath {
  @ApiProperty()
  @IsId()
  table!: string;
}

export class RoundPath extends TablePath {
  @Whole('Rounds count from 1.', { minimum: 1 })
  round!: number;
}

export class PageParameters {
  @Whole('The `next` of the page before.', { minimum: 0, required: false })
  before?: number;

  @Whole('50 by default.', { minimum: 1, maximum: MAX_PAGE_ITEMS, required: false })
  limit = 50;
}

export class EntriesQuery {
  @Whole('The index of the first entry; 0 by default.', { minimum: 0, required: false })
  start = 0;

  @Whole('The maximum by default.', { minimum: 1, maximum: LOG_PAGE_ENTRIES, required: false })
  limit = LOG_PAGE_ENTRIES;
}

export class InclusionQuery {
  @Whole("The entry's place in the log, from 0.", { minimum: 0 })
  index!: number;

  @Whole('The size of a checkpoint.', { minimum: 1 })
  size!: number;
}

export class ConsistencyQuery {
  @Whole('The size of the earlier checkpoint.', { minimum: 0 })
  from!: number;

  @Whole('The size of the later checkpoint.', { minimum: 0 })
  to!: number;
}
