import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { checkRecord } from '#audit/check-record';
import { House } from './kit/house.js';

describe('a malformed record', () => {
  const record = new House().play();

  test('is refused, whatever it is', () => {
    const parts = fc.oneof(fc.anything(), fc.constantFrom(record.commitment, record.lock));
    const records = fc.oneof(fc.anything(), fc.record({ commitment: parts, lock: parts, result: parts }));
    fc.assert(
      fc.property(records, (value) => !checkRecord(value).ok),
      { seed: 2, numRuns: 500 },
    );
  });

  test('is refused after any one character changes', () => {
    const names = fc.constantFrom('commitment' as const, 'lock' as const, 'result' as const);
    const characters = fc.oneof(fc.string({ unit: 'binary', maxLength: 1 }), fc.string({ maxLength: 1 }));
    const property = fc.property(names, fc.nat(), characters, (name, where, character) => {
      const note = record[name]!;
      const at = where % note.length;
      fc.pre(note[at] !== character);
      return !checkRecord({ ...record, [name]: note.slice(0, at) + character + note.slice(at + 1) }).ok;
    });
    fc.assert(property, { seed: 3, numRuns: 1000 });
  });

  test('gets a plain message, never a crash, when the house signs any value in any field', () => {
    const fieldsOf = (value: any): [any, string][] =>
      typeof value === 'object' && value !== null
        ? Object.keys(value).flatMap((key) => [[value, key] as [any, string], ...fieldsOf(value[key])])
        : [];
    const house = new House();
    const statements = fc.constantFrom('commitment', 'lock', 'result');
    const games = fc.constantFrom('blackjack' as const, 'mines' as const);
    const values = fc.oneof(fc.jsonValue({ stringUnit: 'binary' }), fc.nat(9), fc.maxSafeInteger());
    const property = fc.property(statements, games, fc.nat(), values, (name, game, where, value) => {
      let changed = false as boolean;
      const lie = (statement: any) => {
        const fields = fieldsOf(statement);
        const [holder, key] = fields[where % fields.length]!;
        changed = JSON.stringify(holder[key]) !== JSON.stringify(value);
        holder[key] = value;
      };
      const { ok, problems } = checkRecord(house.play({ game, [name]: lie }));
      if (name === 'result' && changed) expect(ok).toBe(false);
      for (const { message } of problems) {
        expect(message).toMatch(/^[ -~]{1,400}$/);
        expect(message).not.toMatch(/Cannot |is not a function|undefined/);
      }
    });
    fc.assert(property, { seed: 4, numRuns: 800 });
  });
});
