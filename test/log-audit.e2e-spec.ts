import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { checkEntry } from '#audit/check-entry';
import { LogAudit, type AuditTerms } from '#audit/log-audit';
import type { LogEntry } from '#audit/log-entry';
import { readEnding } from '#protocol/read-statement';
import type { Result } from '#protocol/statements';
import { House, type RoundPlan } from './kit/house.js';
import { signedLog } from './kit/saved-log.js';

async function audit(
  [{ checkpoint }, ...entries]: any[],
  terms: Partial<AuditTerms> = {},
  receipts: any[] = [],
) {
  const running = new LogAudit({ checkpoint, ...terms });
  receipts.forEach((receipt, place) => running.addReceipt(receipt, place + 1));
  for (const entry of entries) running.add(checkEntry(entry, {}));
  return running.finish(() => Promise.resolve(0.99));
}

const keysOf = (house: House, from = 0): LogEntry[] =>
  house.keyStatements.slice(from).map((key) => ({ key }));
const codesOf = (report: { problems: readonly { code: string }[] }) =>
  report.problems.map(({ code }) => code);

/** Houses of one name deal alike, so two histories differ only where their plans do. */
function history(...plans: RoundPlan[]) {
  const house = new House();
  const records = plans.map((plan) => house.play(plan));
  const logOf = (kept = records) => signedLog(house.signer, [...keysOf(house), ...kept]);
  return { house, records, logOf, log: logOf() };
}

test("an honest log passes across a rotation and a restore, with each table's figures", async () => {
  const { house, records } = history(
    {},
    { withheld: [0] },
    { cancel: 'key-rotated' },
    { game: 'mines', scheme: 'vrf' },
  );
  const before = [...keysOf(house), ...records];
  const [pinnedKey, since] = [house.signer.publicKey, signedLog(house.signer, before)[0].checkpoint];
  house.rotateSigningKey();
  const restore = house.sign({
    type: 'restore',
    version: 1,
    at: '2027-01-01T00:00:00Z',
    signingKey: house.signer.publicKey,
  });
  const log = signedLog(house.signer, [
    ...before,
    ...keysOf(house, 2),
    { restore },
    house.play({ table: 'z' }),
  ]);
  const report = await audit(log, { since, pinnedKey }, records);
  expect(report).toMatchObject({
    ok: true,
    rounds: 5,
    entries: 10,
    restores: 1,
    extends: 6,
    receipts: { matched: 4 },
  });
  const [first, second] = records.slice(0, 2).map(({ result }) => (readEnding(result) as Result).payouts);
  const net = [...first!, second![1]!].reduce((sum, { staked, payout }) => sum + payout - staked, 0);
  expect(report.tables.map(({ table }) => table)).toEqual(['blackjack', 'mines', 'z']);
  expect(report.tables[0]).toMatchObject({
    rounds: 3,
    cancelledRounds: 1,
    bets: 4,
    withheldPercent: 25,
    actualReturnPercent: (100 * (500 + net)) / 500,
    expectedReturnPercent: 99,
  });
});

describe('a house that signs its lies', () => {
  test.each<[string, RoundPlan, string]>([
    ['a swapped server seed', { result: (it) => (it.serverSeed = 'ab'.repeat(32)) }, 'server-seed'],
    ['a swapped card', { result: (it) => it.outcome.dealer.push('As') }, 'outcome'],
    ['a wrong payout', { result: (it) => it.payouts[0].payout++ }, 'payout'],
    ['an altered move', { result: (it) => it.moves.push({ seat: 0, move: 'hit' }) }, 'move'],
    ['a broken chain', { commitment: (it) => (it.previous = 'ab'.repeat(32)) }, 'broken-chain'],
    ['an invented revocation', { result: (it) => (it.cutShort = 'key-revoked') }, 'cut-short'],
  ])('is caught at the round with %s', async (_, lie, code) => {
    const { problems } = await audit(history({}, lie, {}).log);
    expect(problems).toMatchObject([{ code, table: 'blackjack', round: 2, index: 3 }]);
  });

  test('is caught dropping, repeating or reordering rounds', async () => {
    const { records, logOf } = history({}, {}, {});
    const pick = (...places: number[]) => audit(logOf(places.map((place) => records[place]!)));
    expect((await pick(0, 2)).problems).toMatchObject([
      { code: 'missing-round', table: 'blackjack', round: 2 },
    ]);
    expect((await pick(1, 2)).problems).toMatchObject([{ code: 'missing-round', round: 1 }]);
    expect(codesOf(await pick(0, 1, 1, 2))).toEqual(['repeated-round']);
    expect(codesOf(await pick(0, 2, 1))).toEqual(['missing-round', 'repeated-round']);
  });

  test('is caught logging two locks for one round', async () => {
    const { records, logOf } = history({});
    expect(codesOf(await audit(logOf([...records, ...history({ seats: 3 }).records])))).toEqual([
      'two-locks',
    ]);
  });

  test('is caught using a key before it is announced, or signing the log with a revoked or unknown one', async () => {
    const house = new House();
    const [early, first] = [keysOf(house), house.signer];
    house.rotateSigningKey();
    expect(
      codesOf(await audit(signedLog(house.signer, [...early, house.play(), ...keysOf(house, 2)]))),
    ).toEqual(['unknown-key']);
    house.announce('revocation', first.publicKey);
    const stranger = new House('stranger').signer;
    for (const signer of [first, stranger])
      expect(codesOf(await audit(signedLog(signer, keysOf(house))))).toEqual(['checkpoint']);
    expect(
      codesOf(await audit(signedLog(house.signer, keysOf(house)), { pinnedKey: stranger.publicKey })),
    ).toEqual(['key-history']);
  });

  test('is caught rewriting or shortening its log only with an earlier checkpoint', async () => {
    const since = history({}, {}).log[0].checkpoint;
    for (const { log } of [history({}, { seats: 3 }, {}), history({})]) {
      expect(codesOf(await audit(log))).toEqual([]);
      expect(codesOf(await audit(log, { since }))).toEqual(['rewritten-log']);
    }
    expect(codesOf(await audit(history({}, {}, {}).log, { since }))).toEqual([]);
  });
});

describe("a player's receipts", () => {
  const { commitment, lock, result } = history({}, {}).records[1]!;

  test.each<[string, RoundPlan[], object, string[]]>([
    ['expose a locked round that vanished', [{}], { commitment, lock }, ['vanished-round']],
    [
      'expose a locked round logged as cancelled',
      [{}, { cancel: 'table-changed' }],
      { commitment, lock },
      ['two-results'],
    ],
    ['expose another lock', [{}, { seats: 3 }], { commitment, lock }, ['two-locks']],
    ['expose another result', [{}, { withheld: [0] }], { commitment, lock, result }, ['two-results']],
    ['expose a round that was dealt again', [{}, { scheme: 'vrf' }], { commitment }, ['two-commitments']],
    ['expose the loss of the rounds before them', [], { commitment }, ['vanished-round']],
    ['may end with a round that has not begun', [{}], { commitment, lock: null }, []],
    ['expose a last round that was rewritten', [{ seats: 3 }], { commitment }, ['broken-chain']],
    ['may lack the lock', [{}, {}], { commitment, result }, []],
    ['prove nothing once edited', [{}, {}], { commitment, lock: lock!.replace('100', '900') }, ['receipt']],
    ['prove nothing against another house', [{}], new House('other').play(), ['unknown-key']],
  ])('%s', async (_, plans, receipt, codes) => {
    expect(codesOf(await audit(history(...plans).log, {}, [receipt]))).toEqual(codes);
  });
});

test('no entry of a signed log can be dropped, repeated, moved or changed', async () => {
  const { log } = history({}, { game: 'mines' }, { cancel: 'table-closed' }, { table: 'other' });
  const place = fc.integer({ min: 1, max: log.length - 1 });
  const edits = fc.constantFrom('drop', 'repeat', 'swap', 'change', 'add a field');
  const property = fc.asyncProperty(edits, place, place, fc.nat(), async (edit, one, other, at) => {
    const lines = log.map((line) => ({ ...line }));
    if (edit === 'drop') lines.splice(one, 1);
    if (edit === 'repeat') lines.splice(other, 0, lines[one]);
    if (edit === 'swap') [lines[one], lines[other]] = (fc.pre(one !== other), [lines[other], lines[one]]);
    if (edit === 'add a field') lines[one].remark = 'x';
    if (edit === 'change') {
      const [name, note] = Object.entries<string>(lines[one]).at(-1)!;
      lines[one][name] = `${note.slice(0, at % note.length)}~${note.slice((at % note.length) + 1)}`;
    }
    expect((await audit(lines)).ok).toBe(false);
  });
  await fc.assert(property, { seed: 5, numRuns: 60 });
});
