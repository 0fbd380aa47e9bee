import { spawnSync } from 'node:child_process';
import { closeSync, openSync, readdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from '@jest/globals';
import { MAX_OBJECT_CHARS } from '#audit/object-splitter';
import { forgeBeacon, signBeacon, startBeacon } from './kit/beacon.js';
import { freePort } from './kit/child.js';
import { CLI_PATH, runCli } from './kit/cli.js';
import { House, type RoundPlan } from './kit/house.js';
import { fileOf, jsonLines, signedLog } from './kit/saved-log.js';

function logOf(rounds: number, planOf: (round: number) => RoundPlan = () => ({})) {
  const house = new House();
  const records = Array.from({ length: rounds }, (_, place) =>
    house.play({ game: 'mines', ...planOf(place + 1) }),
  );
  return signedLog(house.signer, [...house.keyStatements.map((key) => ({ key })), ...records]);
}

const audit = (...args: string[]) => runCli(['audit', ...args, '--json']);
const log = logOf(4);
const file = fileOf(log);
const relay = await startBeacon();
await relay.stop();

test("a saved log verifies, with each table's expected return", async () => {
  const mixed = logOf(3, (round) => (round === 2 ? { game: 'blackjack', scheme: 'vrf' } : {}));
  const { status, stdout } = await runCli(['audit', fileOf(mixed)]);
  expect(stdout).toMatch(/^blackjack .* 99\.\d\d%\nmines .* 98\.00%$/m);
  expect(stdout).toContain('VERIFIED: 3 rounds in a log of 5 entries.');
  expect(status).toBe(0);
});

test('the first bad round is named first, whichever thread met it', async () => {
  const lies = logOf(700, (round) => ({
    seats: 1,
    result: round >= 130 ? (it) => it.payouts[0].payout++ : undefined,
  }));
  const { status, json } = await audit(fileOf(lies));
  expect([status, json.ok, json.rounds, json.problemCount, json.problems.length]).toEqual([
    1,
    false,
    700,
    571,
    100,
  ]);
  expect(json.problems[0]).toMatchObject({
    code: 'payout',
    table: 'mines',
    round: 130,
    index: 131,
    line: 133,
  });
});

test.each([
  ['at the end of a line', jsonLines(log.slice(0, -1))],
  ['inside a line', jsonLines(log).slice(0, -50)],
  ['after its checkpoint', jsonLines(log.slice(0, 1))],
])('a file cut off %s fails, and is not saved over a whole one', async (_, text) => {
  const copy = fileOf('kept');
  const { status, json } = await audit(fileOf(text), '--save', copy);
  expect([status, json.ok, json.problems.at(-1).code]).toEqual([1, false, 'cut-off']);
  expect([readFileSync(copy, 'utf8'), readdirSync(dirname(copy))]).toEqual(['kept', ['log.jsonl']]);
});

test('a log saved again by another tool reads the same, and --save writes it plainly', async () => {
  const copy = fileOf('');
  const input = `\ufeff${JSON.stringify(log, null, 2).replaceAll('—', '\\u2014').replaceAll('\n', '\r\n')}`;
  const { json } = await runCli(['audit', '-', '--json', '--save', copy], { input });
  expect(json).toMatchObject({ ok: true, rounds: 4, problems: [] });
  expect(readFileSync(copy, 'utf8')).toBe(jsonLines(log));
});

test('beacons count only on a chain that the auditor trusts, and a forged one never', async () => {
  const { chain, chainFile } = relay;
  const beacons = fileOf(
    logOf(2, (round) => ({
      beacon: { chain: chain.hash, round, signature: round === 1 ? signBeacon(round) : forgeBeacon(round) },
    })),
  );
  expect((await audit(beacons)).json.problems).toMatchObject([{ round: 1 }, { round: 2 }]);
  expect((await audit(beacons, '--beacon-chain', chainFile)).json.problems).toMatchObject([
    { code: 'beacon', round: 2 },
  ]);
});

const earlier = logOf(2);
const { checkpoint } = earlier[0];

test.each([
  ['a note saved on Windows', fileOf(`\ufeff${checkpoint.trim().replaceAll('\n', '\r\n')}`)],
  ['a saved log', fileOf(earlier)],
  ['a saved log as an array', fileOf(JSON.stringify(earlier, null, 2))],
  ['a report', fileOf([{ problems: [{ code: 'checkpoint', message: '"checkpoint": "x"' }], checkpoint }])],
  ['the note itself', checkpoint.trim()],
])('--since takes %s', async (_, since) => {
  expect((await audit(file, '--since', since)).json).toMatchObject({ ok: true, extends: 4 });
});

test('--since takes the report of any number of tables', async () => {
  const { json } = await audit(fileOf(earlier));
  const report = JSON.stringify({ ...json, tables: Array(20_000).fill(json.tables[0]) }, null, 2);
  expect(report.length).toBeGreaterThan(MAX_OBJECT_CHARS);
  expect((await audit(file, '--since', fileOf(report))).json).toMatchObject({ ok: true, extends: 4 });
});

test('--receipts exposes a locked round that vanished', async () => {
  const { commitment, lock } = logOf(5).at(-1);
  const { status, stdout } = await runCli([
    'audit',
    file,
    '--receipts',
    fileOf([log[3], { commitment, lock }]),
  ]);
  expect(stdout).toContain('Receipts: 1 of 2 found');
  expect(stdout).toContain('table mines, round 5: the receipt on line 2 shows that the round was locked');
  expect(status).toBe(1);
});

test.each([
  [[fileOf('')], 'it is empty'],
  [[fileOf(log.slice(3))], 'cutcard verify round'],
  [[`${file}.absent`], 'no such file'],
  [[file, '--since', fileOf('hello')], 'expected a signed checkpoint'],
  [[file, '--since', fileOf(log.slice(1))], 'does not start with {"checkpoint"'],
  [[file, '--receipts', file], 'line 1 is not a receipt'],
  [[file, '--save', `${file}.absent/log`], 'cannot save'],
])('bad usage %# is named', async (args, cause) => {
  const { status, json } = await audit(...args);
  expect([status, json.error]).toEqual([2, expect.stringContaining(cause)]);
});

test.each([
  ['the log', [], jsonLines(log)],
  ['--since', [file, '--since'], jsonLines(earlier)],
  ['--receipts', [file, '--receipts'], jsonLines([log[3]])],
  ['--beacon-chain', [file, '--beacon-chain'], readFileSync(relay.chainFile, 'utf8')],
])('--save spares %s, given by name or on standard input', (_, args, text) => {
  const path = fileOf(text);
  for (const source of [path, '-']) {
    const input = openSync(path, 'r');
    const { status, stderr } = spawnSync(
      process.execPath,
      [CLI_PATH, 'audit', ...args, source, '--save', path],
      {
        stdio: [input],
        encoding: 'utf8',
      },
    );
    closeSync(input);
    expect([status, stderr]).toEqual([2, expect.stringContaining('this audit reads that file')]);
    expect(readFileSync(path, 'utf8')).toBe(text);
  }
});

test('a service that cannot be reached is unreadable input', async () => {
  const { status, json } = await audit(`http://127.0.0.1:${await freePort()}`);
  expect([status, json.error]).toEqual([2, expect.stringContaining('connection refused')]);
});
