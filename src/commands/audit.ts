import type { Command } from 'commander';
import type { AuditOptions } from '../audit/run.js';
import { describeAudit } from '../audit/text.js';
import { report, type OutputOptions } from '../outcome.js';

export function register(program: Command): void {
  program
    .command('audit')
    .description("check a service's whole log: every round, each table's chain, the keys and the Merkle root")
    .argument('<url|file>', "the service's address, or a log saved with --save; - reads standard input")
    .option('--save <file>', 'keep a copy of the log, as JSON Lines')
    .option(
      '--since <checkpoint>',
      'a file with an earlier checkpoint, saved log or --json report; the log must extend it',
    )
    .option('--receipts <file>', "a player's receipts, as JSON Lines; the log must hold their rounds")
    .option('--key <hex>', 'a signing key of the service that you got beforehand')
    .option('--beacon-chain <file>', "a drand chain's /info, to trust besides quicknet")
    .option('--json', 'print one JSON value')
    .action(async (source: string, options: AuditOptions & OutputOptions) => {
      const { runAudit } = await import('../audit/run.js');
      report(options, await runAudit(source.trim(), options), describeAudit);
    });
}
