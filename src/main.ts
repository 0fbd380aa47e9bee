#!/usr/bin/env node
import { readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { Command, CommanderError } from 'commander';
import { InputError } from '#audit/input-error';
import { EXIT_USAGE, print, printable } from './outcome.js';

const subcommands = readdirSync(new URL('commands', import.meta.url))
  .filter((file) => file.endsWith('.js'))
  .map((file) => basename(file, '.js'));

// As in `cutcard watch | head`: the reader has all that it wants.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit();
});

const program = new Command('cutcard')
  .description('Provably fair multiplayer blackjack and Mines')
  .showSuggestionAfterError()
  .exitOverride();

// Only the one asked for is loaded, so that `verify` does not pay for a server's worth of modules.
const asked = subcommands.filter((name) => name === process.argv[2]);
for (const name of asked.length > 0 ? asked : subcommands) {
  const subcommand = (await import(`./commands/${name}.js`)) as { register: (program: Command) => void };
  subcommand.register(program);
}

function failUsage(error: string): void {
  if (process.argv.includes('--json')) print([JSON.stringify({ ok: false, error })]);
  process.exitCode = EXIT_USAGE;
}

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof InputError) {
    console.error(`error: ${printable(error.message)}`);
    failUsage(error.message);
  } else if (!(error instanceof CommanderError)) {
    throw error;
  } else if (error.exitCode !== 0) {
    // Commander has written its message, or the help, to standard error.
    failUsage(
      error.code === 'commander.help'
        ? 'a command is missing; see --help'
        : error.message.replace(/^error: /, ''),
    );
  }
}
