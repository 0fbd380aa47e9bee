import { expect, test } from '@jest/globals';
import { scriptOf, type Script } from '#store/script';
import { simulate } from './simulation.js';

const SEEDS = process.env.FAULT_SEEDS?.split(',') ?? ['1', '2'];
const COMMANDS = 1_200;

/** Makes one condition of one script false. */
function without(name: string, condition: string) {
  return (script: Script): Script => {
    if (script.name !== name) return script;
    expect(script.lua).toContain(condition);
    return scriptOf(name, script.lua.replace(condition, 'false'));
  };
}

test.each(SEEDS)('seed %s: nothing is lost, repeated or changed', async (seed) => {
  const { problems, rounds, faults } = await simulate({ seed, commands: COMMANDS });
  expect(problems).toEqual([]);
  expect(rounds).toBeGreaterThan(20);
  expect([...faults.keys()].sort()).toEqual(['crash', 'delay', 'repeat', 'reply lost', 'request lost']);
});

const broken = { seed: '1', commands: COMMANDS / 2, patienceMs: 3_000 };

test('without the version check, the auditor objects', async () => {
  const { problems } = await simulate({
    ...broken,
    rewrite: without('commit', 'version_of(log) ~= c.version'),
  });
  expect(problems).toContainEqual(expect.stringMatching(/^(records|commands|shown):/));
});

test('without command ids, the auditor objects', async () => {
  let count = 0;
  const { problems } = await simulate({ ...broken, idFor: () => `fresh${++count}` });
  expect(problems).toContainEqual(expect.stringMatching(/^(commands|transfers):/));
});

test("without the destination's memory of transfers, the auditor objects", async () => {
  const rewrite = without('receive-cash-out', 'recall(call.destination)');
  const { problems } = await simulate({ ...broken, commands: COMMANDS, rewrite });
  expect(problems).toContainEqual(expect.stringMatching(/^chips:/));
});
