import type { Command } from 'commander';
import { report, type OutputOptions } from '../outcome.js';
import { DATA_DIR_OPTION, readPlace, STORES_HELP, type PlaceFlags } from '../serve/place.js';

export function register(program: Command): void {
  program
    .command('backup')
    .description('copy the live state and the history to one file, also while the service runs')
    .argument('<file>', 'the file to make')
    .option(...DATA_DIR_OPTION)
    .option('--json', 'print the outcome as JSON')
    .addHelpText('after', STORES_HELP)
    .action(backup);
}

async function backup(file: string, options: PlaceFlags & OutputOptions): Promise<void> {
  const { backUp } = await import('../backup/back-up.js');
  report(options, await backUp(file, readPlace(options, process.env), process.env), (outcome) => [
    `Wrote ${outcome.file}: ${outcome.bytes} bytes, with ${outcome.logEntries} log entries.`,
    `A restore also needs the master key ${outcome.masterKey}. Keep a copy of it, apart from the backup.`,
  ]);
}
