import type { Command } from 'commander';
import type { LedgerReport } from '#protocol/admin';
import { run } from './api.js';

export function registerBooks(admin: Command): void {
  admin
    .command('ledger')
    .description('check the books')
    .command('check')
    .description('prove that the books balance, while play goes on')
    .action(() => run(admin, (api) => api.get<LedgerReport>(['ledger', 'check']), describeLedger));
}

function describeLedger({ ok, problems, wallets, tables }: LedgerReport): string[] {
  const verdict = `The books ${ok ? 'balance' : 'do not balance'}: ${wallets} wallets and ${tables} tables checked.`;
  return [verdict, ...problems.map(({ message }) => `  ${message}`)];
}
