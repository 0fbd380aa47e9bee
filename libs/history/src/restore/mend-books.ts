import { deleteKeys } from '#store/key-dump';
import type { KeyWriter } from '#store/key-writer';
import { HOUSE, SHARDS, keysFor, keysOfShard } from '#store/layout';
import { askedOf, stampOf } from '#store/payments';
import { firstNameOf } from '#store/players';
import { newMovement, tableAccount, walletAccount, type JournalEntry } from '#store/transfer';
import { chipsHeld, type TableState } from '#table/state';
import { netChips } from '../read-books.js';
import { payments, playerRanges } from '../read-for-restore.js';
import type { Mending } from './mending.js';

/**
 * Writes the ledger anew from the journal and the records, so nothing depends on the moment at which Redis's
 * own figures were copied. All that a player owns goes to the wallet, but for a stake in a round that goes on.
 * Returns the number of wallets that hold chips.
 */
export async function rebuildBooks(
  mending: Mending,
  tables: readonly TableState[],
  epoch: number,
): Promise<number> {
  const { writer, sql } = mending;
  await forgetTransfers(mending, epoch);
  const sums = SHARDS.map(() => 0n);
  const book = (owner: string, account: string, amount: number): void => {
    const { accounts, shard } = keysFor(owner);
    writer.add('HSET', accounts, account, amount);
    sums[shard] = (sums[shard] ?? 0n) + BigInt(amount);
  };

  const stakes = new Map<string, number>();
  for (const table of tables) {
    const { id, round } = table.view;
    book(id, tableAccount(id), chipsHeld(table));
    for (const { player, staked } of round?.bets ?? []) {
      stakes.set(player, (stakes.get(player) ?? 0) + staked);
      writer.add('HSET', keysFor(player).seats(player), id, 1);
    }
    await writer.flushIfFull();
  }

  let wallets = 0;
  let operatorSinceMs = Infinity;
  for await (const range of playerRanges(sql)) {
    const owned = await netChips(sql, range);
    for (const [player, chips] of owned) {
      const balance = chips - (stakes.get(player) ?? 0);
      if (balance < 0) writeOff(mending, player, -balance);
      if (balance > 0) book(player, walletAccount(player), balance);
      wallets += Number(balance > 0);
      await writer.flushIfFull();
    }
    for (const entry of await payments(sql, range)) {
      rememberPayment(writer, entry);
      if (entry.subject !== undefined) operatorSinceMs = Math.min(operatorSinceMs, entry.unixMs);
      // A guest with no chips may have expired, and has nothing to come back for.
      if (entry.subject !== undefined || (owned.get(entry.player) ?? 0) > 0) rememberPlayer(writer, entry);
      await writer.flushIfFull();
    }
  }
  // Chips that an operator paid in keep guests out, also if Redis's data is from before that.
  if (operatorSinceMs < Infinity)
    writer.add('SETNX', HOUSE.operatorSince, new Date(operatorSinceMs).toISOString());
  for (const shard of SHARDS)
    writer.add('HSET', keysOfShard(shard).accounts, 'outside', -(sums[shard] ?? 0n));
  await writer.flush();
  return wallets;
}

/** Numbers go on from `epoch`, so a transfer that some gateway still has in hand counts as finished. */
async function forgetTransfers({ link, writer }: Mending, epoch: number): Promise<void> {
  for (const pattern of ['seats:*', 'buy-in:*']) await deleteKeys(link, pattern);
  for (const keys of SHARDS.map(keysOfShard)) {
    for (const key of [keys.accounts, keys.pending, ...SHARDS.map((peer) => keys.decisions(peer))]) {
      writer.add('UNLINK', key);
    }
    writer.add('HSET', keys.meta, 'transfers', epoch, ...SHARDS.flatMap((peer) => [`floor:${peer}`, epoch]));
  }
}

/** A withdrawal can reach SQL ahead of the round that won it. The house bears the loss, in the open. */
function writeOff({ writer, warnings }: Mending, player: string, amount: number): void {
  const entry: JournalEntry = { kind: 'write-off', ...newMovement(player, amount) };
  writer.add('XADD', keysFor(player).outbox, '*', 'transfer', JSON.stringify(entry));
  warnings.push(
    `player ${player} has spent ${amount} hundredths more than the history shows; it is written off`,
  );
}

function rememberPayment(writer: KeyWriter, entry: JournalEntry): void {
  const { keyHash, player, balance = 0 } = entry;
  if (keyHash === undefined) return;
  writer.add('HSET', keysFor(keyHash).paymentClaims, keyHash, askedOf(entry));
  writer.add('HSET', keysFor(player).payments, keyHash, `${stampOf(entry)} ${balance}`);
}

function rememberPlayer(writer: KeyWriter, { player, subject, guest, unixMs }: JournalEntry): void {
  const keys = keysFor(player);
  const identity = subject === undefined ? guest : { subject, name: firstNameOf(player) };
  if (!identity) return;
  for (const [field, value] of Object.entries({ ...identity, createdAt: unixMs })) {
    writer.add('HSETNX', keys.player(player), field, value);
  }
  writer.add('ZADD', keys.players, 0, player);
  if (subject === undefined) writer.add('ZADD', keys.guests, Date.now(), player);
  else writer.add('HSET', keysFor(subject).subjects, subject, player);
}
