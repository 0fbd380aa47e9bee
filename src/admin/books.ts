import type { Command } from 'commander';
import type { DailyTotal, TrailEntry } from '#history/read-books';
import type { LedgerReport, Page } from '#protocol/admin';
import { showChips } from '../chips.js';
import { run } from './api.js';
import { columns } from './columns.js';
import { parseCount } from './units.js';

export function registerBooks(admin: Command): void {
  admin
    .command('ledger')
    .description('check the books')
    .command('check')
    .description('prove that the books balance, while play goes on')
    .action(() => run(admin, (api) => api.get<LedgerReport>(['ledger', 'check']), describeLedger));
  admin
    .command('trail')
    .description('list admin changes and refusals, newest first')
    .option('--after <number>', 'go on after this entry')
    .option('--limit <number>', 'how many to list', parseCount)
    .action((query: { after?: string; limit?: number }) =>
      run(admin, (api) => api.get<Page<TrailEntry>>(['trail'], query), describeTrail),
    );
  admin
    .command('report')
    .description('list rounds, turnover and house result by day (UTC) and table')
    .option('--from <day>', 'the first day, as YYYY-MM-DD')
    .option('--to <day>', 'the last day')
    .option('--table <id>', 'only this table')
    .action((query: { from?: string; to?: string; table?: string }) =>
      run(admin, (api) => api.all<Page<DailyTotal>>(['reports', 'daily'], query), describeDays),
    );
}

function describeLedger({ ok, problems, wallets, tables }: LedgerReport): string[] {
  const verdict = `The books ${ok ? 'balance' : 'do not balance'}: ${wallets} wallets and ${tables} tables checked.`;
  return [verdict, ...problems.map(({ message }) => `  ${message}`)];
}

function describeTrail({ items, next }: Page<TrailEntry>): string[] {
  const rows = items.map(({ unixMs, actor, action, target, outcome, details }) => [
    ...[new Date(unixMs).toISOString(), actor, action, target, outcome],
    details === undefined ? undefined : JSON.stringify(details),
  ]);
  return [
    ...columns([['WHEN', 'WHO', 'ACTION', 'TARGET', 'OUTCOME', 'DETAILS'], ...rows]),
    ...(next === null ? [] : [`For more, add --after ${next}`]),
  ];
}

function describeDays({ items }: Page<DailyTotal>): string[] {
  return columns([
    ['DAY', 'TABLE', 'ROUNDS', 'TURNOVER', 'HOUSE'],
    ...items.map(({ day, table, rounds, turnover, houseResult }) => [
      day,
      table,
      rounds,
      showChips(turnover),
      showChips(houseResult),
    ]),
  ]);
}
