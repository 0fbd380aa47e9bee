import type { Command } from 'commander';
import type { AdminPlayer, Page, Payment } from '#protocol/admin';
import { showChips } from '../chips.js';
import { UsageError } from '../outcome.js';
import { run, type AdminApi } from './api.js';
import { columns } from './columns.js';
import { parseChips, parseCount } from './units.js';

interface Who {
  readonly subject?: string;
}

const PLAYER_COMMANDS = {
  show: 'look a player up',
  suspend: 'stop a player from playing, and return their stacks to the wallet',
  reinstate: 'end a suspension',
};

const PAYMENT_COMMANDS = [
  ['deposit', 'deposits', 'add chips to a wallet; a new subject becomes a player'],
  ['withdraw', 'withdrawals', 'take chips out of a wallet'],
] as const;

export function registerPlayers(admin: Command): void {
  const players = admin.command('players').description('look up, suspend and pay players');
  const aboutPlayer = (name: string, description: string): Command =>
    players
      .command(`${name} [player]`)
      .description(description)
      .option('--subject <id>', "the operator's own id for the player, in place of the player id");

  players
    .command('list')
    .description('list the players, a page at a time')
    .option('--after <player>', 'start after this player')
    .option('--limit <number>', 'how many to list', parseCount)
    .action((query: { after?: string; limit?: number }) =>
      run(
        players,
        (api) => api.get<Page<AdminPlayer>>(['players'], query),
        ({ items, next }) => [
          ...describePlayers(items),
          ...(next === null ? [] : [`For more, add --after ${next}`]),
        ],
      ),
    );
  for (const [name, description] of Object.entries(PLAYER_COMMANDS)) {
    aboutPlayer(name, description).action((player: string | undefined, who: Who) =>
      run(
        players,
        async (api) => {
          const path = ['players', await idOf(api, player, who)];
          return name === 'show'
            ? api.get<AdminPlayer>(path)
            : api.send<AdminPlayer>('POST', [...path, name]);
        },
        (found) => describePlayers([found]),
      ),
    );
  }
  for (const [name, path, description] of PAYMENT_COMMANDS) {
    aboutPlayer(name, description)
      .requiredOption('--chips <amount>', 'such as 12.50', parseChips)
      .requiredOption('--key <text>', 'your id for this payment; a repeat with it changes nothing')
      .action((player: string | undefined, { subject, chips, key }: Who & { chips: number; key: string }) => {
        const body = { player: player?.trim(), subject, amount: chips, idempotencyKey: key.trim() };
        return run(players, (api) => api.send<Payment>('POST', [path], body), describePayment);
      });
  }
}

async function idOf(api: AdminApi, player: string | undefined, { subject }: Who): Promise<string> {
  if ((player === undefined) === (subject === undefined))
    throw new UsageError('give a player id or --subject, and not both');
  const id = player ?? (await api.get<Page<AdminPlayer>>(['players'], { subject })).items[0]?.player;
  if (id === undefined) throw new UsageError(`no player has the subject ${JSON.stringify(subject)}`);
  return id;
}

function describePlayers(players: readonly AdminPlayer[]): string[] {
  return columns([
    ['PLAYER', 'STATUS', 'WALLET', 'TABLES', 'SUBJECT', 'NAME'],
    ...players.map(({ player, suspended, balance, tables, subject, name }) => [
      ...[player, suspended ? 'suspended' : 'active', showChips(balance)],
      ...[tables.join(',') || undefined, subject ?? '(guest)', name],
    ]),
  ]);
}

function describePayment({ id, kind, player, amount, balance }: Payment): string[] {
  return [
    `The ${kind} of ${showChips(amount)} left ${showChips(balance)} in the wallet of ${player} (${id}).`,
  ];
}
