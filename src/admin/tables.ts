import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { returnWarning, type AdminTable, type AdminTableDetail, type Page } from '#protocol/admin';
import type { TableClocks, TableConfig } from '#protocol/table-view';
import { showChips } from '../chips.js';
import { readJsonFile } from '../input-file.js';
import { run } from './api.js';
import { columns, type Cell } from './columns.js';
import { parseChips, parseCount, parseDurationMs, showDuration } from './units.js';

const MAX_RULES_BYTES = 4_096;

const STATUS_COMMANDS = {
  pause: 'let the round finish, and start no more; players keep their seats',
  resume: 'open a paused or closed table',
  close: 'let the round finish, then return every stack',
};

type TableFlags = Partial<Omit<TableConfig, 'rules' | 'clocks'>> & {
  readonly rules?: string;
  readonly maxPayout?: number;
} & Partial<Record<'betClock' | 'revealClock' | 'moveClock' | 'idleClock', number>>;

export function registerTables(admin: Command): void {
  const tables = admin.command('tables').description('create, change, pause, resume and close tables');
  tables
    .command('list')
    .description('list the tables')
    .action(() => run(tables, (api) => api.all<Page<AdminTable>>(['tables']), describeTables));
  tables
    .command('show <id>')
    .description('show a table and who sits there')
    .action((id: string) => run(tables, (api) => api.get<AdminTableDetail>(['tables', id]), describeTable));
  withSettings(tables.command('create <id>').description('open a table; only --game is required')).action(
    async (id: string, flags: TableFlags) => {
      const body = { id, ...(await settingsOf(flags)) };
      await run(tables, (api) => api.send<AdminTableDetail>('POST', ['tables'], body), describeTable);
    },
  );
  withSettings(
    tables.command('change <id>').description('change a table from its next commitment on'),
  ).action(async (id: string, flags: TableFlags) => {
    const body = await settingsOf(flags);
    await run(tables, (api) => api.send<AdminTableDetail>('PATCH', ['tables', id], body), describeTable);
  });
  for (const [name, description] of Object.entries(STATUS_COMMANDS)) {
    tables
      .command(`${name} <id>`)
      .description(description)
      .action((id: string) =>
        run(tables, (api) => api.send<AdminTableDetail>('POST', ['tables', id, name]), describeTable),
      );
  }
}

function withSettings(command: Command): Command {
  return command
    .option('--game <name>', 'blackjack or mines')
    .option('--name <text>', 'the name in the lobby')
    .option('--rules <preset|file>', 'classic, crypto-games, or a JSON file of the fields to set')
    .option('--scheme <name>', 'vrf or seed-hash')
    .option('--entropy <source>', 'players or beacon')
    .option('--chain <hash>', 'the drand chain of a beacon table')
    .option('--seats <number>', '1 to 7', parseCount)
    .option('--min-bet <chips>', 'the smallest bet', parseChips)
    .option('--max-bet <chips>', 'the largest bet', parseChips)
    .option('--max-payout <chips>', 'the largest payout at Mines', parseChips)
    .option('--bet-clock <time>', 'from the first bet to the lock, such as 15s', parseDurationMs)
    .option('--reveal-clock <time>', 'to reveal a seed', parseDurationMs)
    .option('--move-clock <time>', 'to make a move', parseDurationMs)
    .option('--idle-clock <time>', 'how long a seat is kept without a bet', parseDurationMs);
}

async function settingsOf(flags: TableFlags): Promise<object> {
  const { rules, betClock, revealClock, moveClock, idleClock, ...plain } = flags;
  const clocks: Partial<TableClocks> = {
    betMs: betClock,
    revealMs: revealClock,
    moveMs: moveClock,
    idleMs: idleClock,
  };
  const isFile = rules !== undefined && (/[./]/.test(rules) || existsSync(rules));
  return { ...plain, clocks, rules: isFile ? await readJsonFile(rules, MAX_RULES_BYTES) : rules };
}

const showBets = ({ minBet, maxBet }: TableConfig): string => `${showChips(minBet)} to ${showChips(maxBet)}`;

function describeTables({ items }: Page<AdminTable>): string[] {
  return columns([
    ['ID', 'STATUS', 'GAME', 'SCHEME', 'ENTROPY', 'SEATS', 'BETS', 'ROUNDS', 'HOUSE'],
    ...items.map(({ id, status, config, seated, rounds, house }) => [
      ...[id, status, config.game, config.scheme, config.entropy],
      ...[`${seated}/${config.seats}`, showBets(config), rounds, showChips(house)],
    ]),
  ]);
}

function showReturn(share: number | null): string {
  if (share === null) return 'unknown';
  return [`${(100 * share).toFixed(3)}%`, returnWarning(share)].filter(Boolean).join('. ');
}

function configRows(config: TableConfig, returnToPlayer: number | null): Cell[][] {
  const clocks = (Object.entries(config.clocks) as [string, number][]).map(
    ([clock, ms]) => `${clock.replace(/Ms$/, '')} ${showDuration(ms)}`,
  );
  return [
    ['Name', config.name],
    ['Game', `${config.game}, ${config.scheme}, entropy from ${config.entropy}, ${config.seats} seats`],
    ['Rules', JSON.stringify(config.rules)],
    ['Return', showReturn(returnToPlayer)],
    ['Bets', showBets(config)],
    ['Clocks', clocks.join(', ')],
  ];
}

function describeTable(table: AdminTableDetail): string[] {
  const { id, status, config, nextConfig, players, rounds, house } = table;
  return [
    ...columns([
      ['Table', `${id} (${status})`],
      ...configRows(config, table.returnToPlayer),
      ['House', `${showChips(house)} after ${rounds} rounds`],
      ...players.map(({ seat, player, stack }) => [`Seat ${seat}`, `${player} with ${showChips(stack)}`]),
    ]),
    ...(nextConfig
      ? ['', 'From the next commitment on:', ...columns(configRows(nextConfig, table.nextReturnToPlayer))]
      : []),
  ];
}
