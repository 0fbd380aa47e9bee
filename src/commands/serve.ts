import { join } from 'node:path';
import type { Command } from 'commander';
import { report, type OutputOptions } from '../outcome.js';
import { DATA_DIR_OPTION, DEFAULT_PLACE, readPlace, STORES_HELP, type PlaceFlags } from '../serve/place.js';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const EXIT_GRACE_MS = 500;

export function register(program: Command): void {
  program
    .command('serve')
    .description('run the tables and the page')
    .option('--port <number>', `port to listen on; 0 picks a free one (PORT, default ${DEFAULT_PLACE.port})`)
    .option('--host <address>', `address to listen on (CUTCARD_HOST, default ${DEFAULT_PLACE.host})`)
    .option(...DATA_DIR_OPTION)
    .option('--json', 'once ready, print the address as JSON')
    .addHelpText('after', STORES_HELP)
    .action(serve);
}

async function serve(options: PlaceFlags & OutputOptions): Promise<void> {
  const place = readPlace(options, process.env);
  const { openService } = await import('../serve/service.js');
  try {
    const service = await openService(place, process.env);
    const stopAsked = stopSignal();
    const { url, redisSocket } = service;
    report(options, { ok: true, url, dataDir: place.dataDir, redisSocket }, describeReady);
    await stopAsked;
    await service.stop();
    if (!options.json) console.log('Cutcard has stopped.');
  } finally {
    // A gateway that failed half-way may leave a connection retrying for ever.
    setTimeout(() => process.exit(), EXIT_GRACE_MS).unref();
  }
}

/** The handlers stay: under npm one Ctrl-C arrives twice, and the second must not cut the drain short. */
function stopSignal(): Promise<unknown> {
  return new Promise((resolve) => {
    for (const signal of STOP_SIGNALS) process.on(signal, resolve);
  });
}

function describeReady({ url, dataDir }: { url: string; dataDir: string }): string[] {
  return [
    `Cutcard is ready at ${url}`,
    `Its data is in ${dataDir}`,
    '',
    `  Play:       open ${url} in a browser`,
    `  Send bots:  npx cutcard bots --url ${url} --players 3 --rounds 10`,
    `  Watch:      npx cutcard watch --url ${url} --table blackjack`,
    `  Administer: npx cutcard admin --help, with the token in ${join(dataDir, 'admin-token')}`,
    '',
    'Press Ctrl-C to stop.',
  ];
}
