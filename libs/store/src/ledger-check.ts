import type { LedgerProblem, LedgerReport } from '#protocol/admin';
import { chipsHeld } from '#table/state';
import { decodeEntry } from './entry.js';
import { inBatches } from './in-batches.js';
import { SHARDS, keysFor, keysOfShard } from './layout.js';
import { checkTransfers } from './ledger-transfers.js';
import type { Link } from './link.js';
import { loadScript } from './script.js';
import { replayLog } from './table-copy.js';
import { tableAccount } from './transfer.js';

const readTableBooks = loadScript('read-table-books');

const MAX_PROBLEMS = 100;
const ACCOUNT = /^(?:outside|(?:to|from):\d+|(?<kind>wallet|table):(?<owner>[\w-]+))$/;

/** Every comparison is between figures of one moment, so play can go on and no difference is let pass. */
export async function checkLedger(link: Link): Promise<LedgerReport> {
  const problems: LedgerProblem[] = [];
  const tables = new Set<string>();
  let wallets = 0;
  for (const shard of SHARDS) {
    const keys = keysOfShard(shard);
    const [accounts, summarised] = await link.read((redis) =>
      Promise.all([redis.hgetall(keys.accounts), redis.hkeys(keys.summaries)]),
    );
    for (const table of summarised) tables.add(table);
    let sum = 0n;
    for (const [account, balance] of Object.entries(accounts)) {
      const match = ACCOUNT.exec(account);
      if (!match || !/^-?\d+$/.test(balance)) {
        const shown = JSON.stringify({ [account]: balance });
        problems.push({ kind: 'account', message: `shard ${shard} holds a malformed account: ${shown}` });
        continue;
      }
      sum += BigInt(balance);
      const { kind, owner = '' } = match.groups ?? {};
      if (kind === 'table') tables.add(owner);
      if (kind !== 'wallet') continue;
      wallets++;
      if (balance.startsWith('-')) {
        problems.push({ kind: 'negative-wallet', message: `the wallet of ${owner} holds ${balance}` });
      }
    }
    if (sum !== 0n)
      problems.push({ kind: 'shard-sum', message: `the accounts of shard ${shard} sum to ${sum}, not 0` });
  }
  const ofTables = await inBatches([...tables], (table) => checkTable(link, table));
  const all = [...problems, ...ofTables.flat(), ...(await checkTransfers(link))];
  return { ok: all.length === 0, problems: all.slice(0, MAX_PROBLEMS), wallets, tables: tables.size };
}

async function checkTable(link: Link, table: string): Promise<LedgerProblem[]> {
  const keys = keysFor(table);
  const [booked, snapshot, log] = await link.run<[string, string | null, string[]]>(
    readTableBooks,
    keys.shard,
    (call) => ({
      accounts: call.key(keys.accounts),
      account: tableAccount(table),
      snapshot: call.key(keys.snapshot(table)),
      log: call.key(keys.log(table)),
    }),
  );
  const { state } = replayLog(snapshot, log.map(decodeEntry));
  const held = state ? chipsHeld(state) : 0;
  if (String(held) === booked) return [];
  const message = `table ${table} holds ${held} in stacks, stakes and house result, but its account says ${booked}`;
  return [{ kind: 'table', message }];
}
