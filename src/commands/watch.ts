import type { Command } from 'commander';
import { connect } from '#client/client';
import { createJudge } from '#client/judge';
import { loadFastestVrf } from '#dealer/vrf-fastest';
import { EXIT_CHECK_FAILED, printable } from '../outcome.js';
import { describeEvent, describeTable } from '../play/describe.js';
import { addServiceFlags, readTrust, withService, type ServiceFlags } from '../play/flags.js';

interface WatchFlags extends ServiceFlags {
  readonly table: string;
}

export function register(program: Command): void {
  addServiceFlags(
    program.command('watch').description("print a table's events and verify each round, until Ctrl-C"),
  )
    .requiredOption('--table <id>', 'the table to watch')
    .option('--json', 'print one JSON event a line')
    .action((flags: WatchFlags) => withService(flags, () => watch(flags)));
}

async function watch(flags: WatchFlags): Promise<void> {
  const print = (event: object, describe: () => string): void => {
    console.log(printable(flags.json ? JSON.stringify(event) : describe()));
  };
  const client = await connect(flags.url, {
    ...(await readTrust(flags)),
    judge: createJudge(await loadFastestVrf()),
  });
  try {
    const table = await client.watch(flags.table);
    print({ type: 'snapshot', view: table.view }, () => describeTable(table.view));
    table.on('event', (event) => {
      print(event, () => describeEvent(event));
    });
    table.on('verdict', ({ round, status, reasons }) => {
      print({ type: 'verdict', round, status, reasons }, () =>
        [`round ${round} ${status}`, ...reasons].join(': '),
      );
      if (status === 'failed') process.exitCode = EXIT_CHECK_FAILED;
    });
    client.on('state', (state) => {
      if (state !== 'closed') console.error(state);
    });
    const stopped = new Promise((resolve) => process.once('SIGINT', resolve).once('SIGTERM', resolve));
    await Promise.race([stopped, table.until(() => false)]);
  } finally {
    client.close();
  }
}
