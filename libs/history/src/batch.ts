import type { MerkleAppender } from '#audit/merkle';
import { sha256Hex } from '#primitives';
import type { Arrival, ArrivalOf, Leaf, Source } from './arrival.js';
import type { Tables } from './schema.js';
import { toHex } from './tree.js';

/** What SQL already holds of the things that a batch names. The batch adds its own as it goes. */
export interface Known {
  /** Statement hashes, by their number in the key history. */
  readonly keys: string[];
  readonly restores: Set<string>;
  /** Leaf hash by `roundName`. */
  readonly rounds: Map<string, string>;
  /** Text by id. */
  readonly transfers: Map<string, string>;
  readonly trail: Map<string, string>;
  /** The last number used. */
  readonly numbers: { transfers: number; trail: number };
}

export type Conflict = Omit<Tables['conflicts'], 'number'>;

type Rows = {
  [Name in Exclude<keyof Tables, 'cutcard' | 'keyring' | 'outboxes' | 'days' | 'conflicts'>]: Tables[Name][];
};

export const roundName = ({ table, round }: { table: string; round: number }): string =>
  `round ${round} of table ${table}`;

/** PostgreSQL's text cannot hold a zero byte. */
const storable = (text: string): string => text.replaceAll('\0', '\\u0000');

/** Decides which rows some arrivals become. A repeat becomes none. Nothing is ever replaced. */
export class Batch {
  readonly rows: Rows = { log: [], keys: [], restores: [], rounds: [], bets: [], transfers: [], trail: [] };
  /** What to add to each table's day. */
  readonly days = new Map<string, Tables['days']>();
  readonly conflicts = new Map<string, Conflict>();

  constructor(
    private readonly tree: MerkleAppender,
    private readonly known: Known,
  ) {}

  add(arrival: Arrival): void {
    switch (arrival.as) {
      case 'record':
        this.addRecord(arrival);
        break;
      case 'key':
        this.addKey(arrival);
        break;
      case 'restore':
        this.addRestore(arrival);
        break;
      case 'transfer':
        this.addTransfer(arrival);
        break;
      case 'admin':
        this.addAdminAction(arrival);
        break;
      case 'unreadable':
        this.setAside(arrival, arrival.reason);
    }
  }

  private addRecord(arrival: ArrivalOf<'record'>): void {
    const { leaf, unixMs } = arrival;
    const { commitment, lock, ending, withheldSeats } = arrival.round;
    const { table, round } = commitment;
    const hash = toHex(leaf.hash);
    const name = roundName(commitment);
    if (!this.claim(this.known.rounds, name, hash, arrival, `record of ${name}`)) return;

    const index = this.append(leaf);
    const row = { table, round, index, hash, unixMs, seats: 0, staked: 0, payout: 0 };
    this.rows.rounds.push(row);
    const payouts = ending.type === 'result' ? ending.payouts : [];
    for (const [place, { player, seat }] of (lock?.bets ?? []).entries()) {
      const { staked = 0, payout = 0 } = payouts[place] ?? {};
      const isWithheld = withheldSeats.includes(seat);
      this.rows.bets.push({ player, index, seat, staked, payout, withheld: Number(isWithheld) });
      if (isWithheld) continue;
      row.seats++;
      row.staked += staked;
      row.payout += payout;
    }
    if (row.seats > 0) this.addToDay(row);
  }

  private addToDay({ table, unixMs, staked, payout }: Tables['rounds']): void {
    const day = new Date(unixMs).toISOString().slice(0, 10);
    const totals = this.days.get(day + table) ?? { day, table, rounds: 0, turnover: 0, payout: 0 };
    totals.rounds++;
    totals.turnover += staked;
    totals.payout += payout;
    this.days.set(day + table, totals);
  }

  private addKey(arrival: ArrivalOf<'key'>): void {
    const { keys } = this.known;
    const { hash, leaf, statement } = arrival;
    const { index: number, previous, type, publicKey } = statement;
    if (keys[number] === hash) return;
    if (number !== keys.length || previous !== (keys.at(-1) ?? null)) {
      this.setAside(arrival, `key statement ${number} does not continue the key history in the log`);
      return;
    }
    keys.push(hash);
    this.rows.keys.push({ number, hash, type, publicKey, index: this.append(leaf) });
  }

  private addRestore({ hash, leaf }: ArrivalOf<'restore'>): void {
    if (this.known.restores.has(hash)) return;
    this.known.restores.add(hash);
    this.rows.restores.push({ hash, index: this.append(leaf) });
  }

  private addTransfer(arrival: ArrivalOf<'transfer'>): void {
    const { id, text, transfer } = arrival;
    if (!this.claim(this.known.transfers, id, text, arrival, `transfer ${id}`)) return;
    this.rows.transfers.push({ table: null, ...transfer, number: ++this.known.numbers.transfers, text });
  }

  private addAdminAction(arrival: ArrivalOf<'admin'>): void {
    const { id, text } = arrival;
    if (!this.claim(this.known.trail, id, text, arrival, `admin action ${id}`)) return;
    this.rows.trail.push({ number: ++this.known.numbers.trail, id, text });
  }

  /** Whether the name was free. */
  private claim(
    held: Map<string, string>,
    name: string,
    content: string,
    source: Source,
    what: string,
  ): boolean {
    const earlier = held.get(name);
    if (earlier === undefined) held.set(name, content);
    else if (earlier !== content) this.setAside(source, `the database holds another ${what}`);
    return earlier === undefined;
  }

  private append({ text, hash }: Leaf): number {
    const index = this.tree.size;
    const nodes = this.tree.append(hash).map((node) => toHex(node.hash));
    this.rows.log.push({ index, nodes: nodes.join(''), text });
    return index;
  }

  private setAside({ kind, text, unixMs }: Source, reason: string): void {
    const hash = sha256Hex(`${kind}\n${text}`);
    this.conflicts.set(hash, {
      hash,
      unixMs,
      kind: storable(kind),
      reason: storable(reason),
      text: storable(text),
    });
  }
}
