import type { Command } from 'commander';
import { MAX_OBJECT_CHARS } from '#audit/object-splitter';
import { report, type OutputOptions } from '../../outcome.js';
import type { TrustOptions } from './round-trust.js';

export function register(verify: Command): void {
  verify
    .command('round')
    .description('check signed round records: signatures, seeds, every card, move and payout')
    .argument('<file|url>', 'one record, an array or JSON Lines of them; - reads standard input')
    .option('--key <hex>', 'a signing key of the service that you got beforehand')
    .option('--keys <file|url>', "the service's key history, from its /api/keys")
    .option('--beacon-chain <file>', "a drand chain's /info, to trust besides quicknet")
    .option('--json', 'print one JSON value')
    .addHelpText(
      'after',
      `\nAny number of records is streamed; each may hold up to ${MAX_OBJECT_CHARS} characters.` +
        '\nThe working is shown for a single record, or for the first that fails.',
    )
    .action(async (source: string, options: TrustOptions & OutputOptions) => {
      // Loaded here, so that the other `verify` commands do not pay for the games and the curves.
      const { checkRounds } = await import('./round-check.js');
      const { describeRounds } = await import('./round-text.js');
      const { outcome, shown } = await checkRounds(source, options);
      report(options, outcome, () => describeRounds(outcome, shown));
    });
}
