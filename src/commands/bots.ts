import type { Command } from 'commander';
import { report } from '../outcome.js';
import { describeVerdict } from '../play/describe.js';
import { addServiceFlags, wholeNumber, withService } from '../play/flags.js';
import { runBots, type BotsFlags } from '../play/run-bots.js';

const MAX_CLIENTS = 10_000;

export function register(program: Command): void {
  addServiceFlags(
    program.command('bots').description('play as guests, verify every round and count the chips'),
  )
    .requiredOption(
      '--players <n>',
      'how many bots; more tables open if one is too small',
      wholeNumber(1, MAX_CLIENTS),
    )
    .requiredOption('--rounds <n>', 'how many rounds each plays', wholeNumber(1, 1e9))
    .option('--spectators <n>', 'how many more watch and verify', wholeNumber(0, MAX_CLIENTS), 0)
    .option('--table <id>', 'where to play', 'blackjack')
    .option('--think-ms <ms>', 'the pause before each bet and move', wholeNumber(0, 600_000), 0)
    .option('--save <file>', 'write the records there, one a line')
    .option('--json', 'print one JSON value')
    .action((flags: BotsFlags) => withService(flags, () => play(flags)));
}

async function play(flags: BotsFlags): Promise<void> {
  const { lastVerdict, ...outcome } = await runBots(flags);
  const { rounds, verified, degraded, failed, chipsMatch, seconds, problems } = outcome;
  report(flags, outcome, () => [
    ...(lastVerdict
      ? ['The last round:', ...describeVerdict(lastVerdict).map((line) => `  ${line}`), '']
      : []),
    ...problems,
    `${rounds} rounds in ${seconds.toFixed(1)} s: ${verified} verified, ${degraded} degraded, ${failed} failed.`,
    chipsMatch
      ? 'Every wallet holds what the signed results say that it should.'
      : 'FAILED: some wallet does not hold what the signed results say that it should.',
  ]);
}
