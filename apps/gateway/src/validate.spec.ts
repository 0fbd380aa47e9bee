import 'reflect-metadata';
import { describe, expect, test } from '@jest/globals';
import { IsDefined, IsInt, validateSync } from 'class-validator';
import fc from 'fast-check';
import * as messages from './sockets/messages.js';
import { messageReader } from './validate.js';

const HASH = 'ab'.repeat(32);
const GOOD: Record<string, unknown> = {
  ...{ table: 'mines', id: 'a', since: '4-ab', buyIn: 100, seat: 0, round: 1, amount: 100, options: {} },
  ...{ commitment: HASH, seedHash: HASH, seed: 's', move: 'hit', after: 'a', limit: 5, from: 0 },
};

function accepts(Dto: new () => object, payload: object) {
  try {
    messageReader(Dto)(payload);
    return true;
  } catch {
    return false;
  }
}

describe('reading a message', () => {
  test.each(Object.entries(messages))('%s is accepted exactly when class-validator accepts it', (_, Dto) => {
    const odd = fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.constantFrom(undefined, ...Object.values(GOOD)));
    const fields = Object.keys(new Dto()).map((field) => [
      field,
      fc.oneof({ arbitrary: fc.constant(GOOD[field]), weight: 4 }, odd),
    ]);
    const property = fc.property(fc.record(Object.fromEntries(fields)), (payload) => {
      const errors = validateSync(Object.assign(new Dto(), payload), { forbidUnknownValues: false });
      expect(accepts(Dto, payload)).toBe(errors.length === 0);
    });
    fc.assert(property, { seed: 8, numRuns: 200 });
  });

  test('decorators of other kinds are obeyed too', () => {
    class Unusual {
      @IsDefined()
      needed: unknown = undefined;

      @IsInt({ each: true })
      list: unknown = undefined;
    }
    expect(accepts(Unusual, { needed: 1, list: [1, 2] })).toBe(true);
    expect(accepts(Unusual, { list: [1, 2] })).toBe(false);
    expect(accepts(Unusual, { needed: 1, list: [1, 'two'] })).toBe(false);
  });
});
