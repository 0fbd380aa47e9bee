#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { EXIT_USAGE, UsageError } from './outcome.js';

/** Loaded one at a time, so that `verify` does not pay for starting a server's worth of modules. */
const subcommands: Record<string, () => Promise<{ register: (program: Command) => void }>> = {
  serve: () => import('./commands/serve.js'),
  verify: () => import('./commands/verify.js'),
  bots: () => import('./commands/bots.js'),
  watch: () => import('./commands/watch.js'),
  odds: () => import('./commands/odds.js'),
};

const program = new Command('cutcard')
  .description('Provably fair multiplayer blackjack and Mines')
  .showSuggestionAfterError()
  .exitOverride();

const asked = Object.entries(subcommands).filter(([name]) => name === process.argv[2]);
for (const [, load] of asked.length > 0 ? asked : Object.entries(subcommands)) {
  (await load()).register(program);
}

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : EXIT_USAGE;
  } else if (error instanceof UsageError) {
    console.error(`error: ${error.message}`);
    if (process.argv.includes('--json')) console.log(JSON.stringify({ ok: false, error: error.message }));
    process.exitCode = EXIT_USAGE;
  } else {
    throw error;
  }
}
