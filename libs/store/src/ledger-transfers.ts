import type { LedgerProblem } from '#protocol/admin';
import { SHARDS, keysOfShard } from './layout.js';
import { StoreUnavailableError, type Link } from './link.js';
import { loadScript } from './script.js';
import { ticketsOf } from './sweeper.js';
import { endsOf, type Ticket } from './transfer.js';

const readTransit = loadScript('read-transit');

const MAX_READINGS = 200;

/** One shard's side of the transfers. The lists are by the other shard. */
interface Transit {
  readonly to: readonly (string | null)[];
  readonly from: readonly (string | null)[];
  readonly decisions: readonly (readonly string[])[];
  readonly pending: readonly Ticket[];
}

/**
 * What one shard has sent to another, less what that one has received, must be the transfers still on their
 * way. Shards may be on different nodes, so a destination is read between two readings of the source, and a
 * pair is judged once those two agree.
 */
export async function checkTransfers(link: Link): Promise<LedgerProblem[]> {
  const problems: LedgerProblem[] = [];
  let pairs = SHARDS.flatMap((source) => SHARDS.map((destination) => ({ source, destination })));
  let [before, during] = [await readAll(link), await readAll(link)];
  for (let reading = 0; pairs.length > 0; reading++) {
    if (reading === MAX_READINGS)
      throw new StoreUnavailableError('transfers never paused for the ledger check');
    const after = await readAll(link);
    pairs = pairs.filter(({ source, destination }) => {
      const { sent, pending } = sentTo(destination, before[source]);
      if (JSON.stringify({ sent, pending }) !== JSON.stringify(sentTo(destination, after[source])))
        return true;
      const accepted = acceptedNumbers(during[destination]?.decisions[source] ?? []);
      const expected = pending.reduce(
        (sum, { number, amount }) => (accepted.has(number) ? sum : sum + amount),
        0,
      );
      const booked = whole(sent) + whole(during[destination]?.from[source]);
      if (booked !== BigInt(expected)) {
        const message = `${booked} is booked as on its way from shard ${source} to shard ${destination}, but the transfers come to ${expected}`;
        problems.push({ kind: 'transfers', message });
      }
      return false;
    });
    [before, during] = [during, after];
  }
  return problems;
}

function sentTo(
  destination: number,
  source: Transit | undefined,
): { sent: string | null | undefined; pending: { number: number; amount: number }[] } {
  const pending = (source?.pending ?? [])
    .filter(({ transfer }) => endsOf(transfer).destination.shard === destination)
    .map(({ number, transfer }) => ({ number, amount: transfer.amount }));
  return { sent: source?.to[destination], pending };
}

/** A malformed balance is reported with its shard's accounts. */
function whole(balance: string | null | undefined): bigint {
  return balance && /^-?\d+$/.test(balance) ? BigInt(balance) : 0n;
}

function acceptedNumbers(decisions: readonly string[]): Set<number> {
  const isAccepted = (text: string): boolean =>
    (JSON.parse(text.slice(text.indexOf(' '))) as { ok: boolean }).ok;
  return new Set(decisions.filter(isAccepted).map((text) => parseInt(text, 10)));
}

async function readAll(link: Link): Promise<Transit[]> {
  type Stored = [Transit['to'], Transit['from'], Transit['decisions'], string[]];
  const groups = await Promise.all(
    link.shardGroups.map((shards) =>
      link.run<Stored[]>(readTransit, shards[0] ?? 0, (call) => ({
        to: SHARDS.map((peer) => `to:${peer}`),
        from: SHARDS.map((peer) => `from:${peer}`),
        shards: shards.map(keysOfShard).map((keys) => ({
          accounts: call.key(keys.accounts),
          pending: call.key(keys.pending),
          decisions: SHARDS.map((peer) => call.key(keys.decisions(peer))),
        })),
      })),
    ),
  );
  return groups
    .flat()
    .map(([to, from, decisions, pending]) => ({ to, from, decisions, pending: ticketsOf(pending) }));
}
