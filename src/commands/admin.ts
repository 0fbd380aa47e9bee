import type { Command } from 'commander';
import { registerBooks } from '../admin/books.js';
import { registerKeys } from '../admin/keys.js';
import { registerPlayers } from '../admin/players.js';
import { registerTables } from '../admin/tables.js';
import { registerTokens } from '../admin/tokens.js';
import { DEFAULT_PLACE } from '../serve/place.js';

export function register(program: Command): void {
  const admin = program
    .command('admin')
    .description('run the house: keys, tables, players, money and access')
    .option('--url <url>', 'the service', `http://${DEFAULT_PLACE.host}:${DEFAULT_PLACE.port}`)
    .option('--json', 'print one JSON value, with amounts in hundredths of a chip')
    .configureHelp({ showGlobalOptions: true })
    .addHelpText(
      'afterAll',
      '\nThe token goes in CUTCARD_ADMIN_TOKEN. The first is in the file admin-token in the data directory.',
    );
  for (const registerPart of [registerKeys, registerTables, registerPlayers, registerBooks, registerTokens]) {
    registerPart(admin);
  }
}
