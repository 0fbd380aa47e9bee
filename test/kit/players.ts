import { connect, type Client, type ClientOptions } from '#client/client';
import type { Verdict } from '#client/evidence';
import { createJudge } from '#client/judge';
import type { Turn } from '#client/standing';
import type { BetRequest, Table } from '#client/table';

export const BUY_IN = 10_000;

const open: Client[] = [];

/** A client that `closeClients` will close. */
export async function visit(url: string, options: ClientOptions = {}): Promise<Client> {
  const client = await connect(url, { judge: createJudge(), ...options });
  open.push(client);
  return client;
}

export function closeClients(): void {
  for (const client of open.splice(0)) client.close();
}

/** What the tabs of one browser share. */
export function newStorage() {
  const items = new Map<string, string>();
  const getItem = (key: string) => items.get(key) ?? null;
  return { items, getItem, setItem: items.set.bind(items), removeItem: items.delete.bind(items) };
}

/** A new guest with a seat at the table. */
export async function seatGuest(url: string, id: string, options: ClientOptions = {}) {
  const client = await visit(url, { guest: 'Guest', ...options });
  const table = await client.watch(id);
  await table.sit(BUY_IN);
  return { client, table };
}

export function smallBet(table: Table): BetRequest {
  return { amount: 100, options: table.view.config.game === 'mines' ? { mines: 1 } : {} };
}

/** Ends a round in as few moves as its game allows. */
export function quickest({ moves }: Turn): string {
  return ['cashout', 'stand', 'decline'].find((move) => moves.includes(move)) ?? moves[0]!;
}

export function playRound(table: Table): Promise<Verdict> {
  return table.play(smallBet(table), quickest);
}
