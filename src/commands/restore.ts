import type { Command } from 'commander';
import { report, type OutputOptions } from '../outcome.js';
import { DATA_DIR_OPTION, readPlace, STORES_HELP, type PlaceFlags } from '../serve/place.js';

export function register(program: Command): void {
  program
    .command('restore')
    .description('bring a stopped service back from a backup and its master key')
    .argument('<file>', 'a file made by cutcard backup')
    .option(...DATA_DIR_OPTION)
    .option('--force', 'replace the live state in Redis, after moving what is finished to the history')
    .option('--json', 'print the outcome as JSON')
    .addHelpText('after', STORES_HELP)
    .action(run);
}

async function run(file: string, options: PlaceFlags & OutputOptions & { force?: boolean }): Promise<void> {
  const { restore } = await import('../backup/restore.js');
  const { env } = process;
  const restored = await restore({
    file,
    place: readPlace(options, env),
    env,
    force: options.force ?? false,
  });
  report(options, restored, ({ createdAt, history, tables, wallets, endedRounds, warnings }) => [
    `Restored the backup of ${createdAt}.`,
    history === 'kept'
      ? 'The history database was no older than the backup, and was kept.'
      : 'The history was loaded from the backup.',
    `Tables: ${tables}. Wallets with chips: ${wallets}. Open rounds ended: ${endedRounds}.`,
    ...warnings.map((warning) => `Note: ${warning}`),
  ]);
}
