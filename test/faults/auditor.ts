import { isDeepStrictEqual } from 'node:util';
import { checkRecord } from '#audit/check-record';
import { noteText, statementHash } from '#protocol/note';
import type { Cancellation, Commitment, Lock, Result, RoundRecord } from '#protocol/statements';
import type { JournalEntry } from '#store/transfer';
import { gameNamed } from '#table/view';

/** One command as its player knows it, however often it was sent. */
export interface Command {
  readonly player: string;
  readonly type: string;
  readonly sent: any;
  /** Missing while there is none. */
  reply?: any;
}

/** Something that a gateway showed of a round. */
export interface Sighting {
  readonly table: string;
  readonly round: number;
  readonly commitment: string;
  readonly lock?: string;
  readonly result?: string;
  readonly play?: unknown;
  readonly moveCount?: number;
}

/** What the players were told, and what the house has to show for it once all have left. */
export interface Evidence {
  readonly commands: readonly Command[];
  readonly sightings: readonly Sighting[];
  readonly records: readonly RoundRecord[];
  readonly journal: readonly JournalEntry[];
  readonly wallets: ReadonlyMap<string, number>;
}

interface Round {
  readonly record: RoundRecord;
  readonly commitment: Commitment;
  readonly lock?: Lock;
  readonly ending: Result | Cancellation;
}

const nameOf = ({ table, round }: { table: string; round: number }) => `${table} round ${round}`;
const sum = (amounts: readonly number[]) => amounts.reduce((total, amount) => total + amount, 0);

/** Knows nothing of the store or the state machine. Each problem starts with the promise that it breaks. */
export function audit(evidence: Evidence): string[] {
  const problems: string[] = [];
  const rounds = new Map<string, Round>();
  for (const record of evidence.records) {
    const [commitment, lock, ending] = [record.commitment, record.lock, record.result].map(
      (note) => note && JSON.parse(noteText(note)),
    );
    if (rounds.has(nameOf(commitment))) problems.push(`records: ${nameOf(commitment)} has two`);
    rounds.set(nameOf(commitment), { record, commitment, lock, ending });
  }
  for (const [name, { commitment }] of rounds) {
    const before = rounds.get(nameOf({ ...commitment, round: commitment.round - 1 }));
    if (commitment.previous !== (before ? statementHash(before.record.result) : null)) {
      problems.push(`records: ${name} does not follow the round before`);
    }
  }
  return [
    ...problems,
    ...auditCommands(evidence.commands, rounds),
    ...auditSightings(evidence.sightings, rounds),
    ...auditChips(evidence, rounds),
  ];
}

function* auditCommands(commands: readonly Command[], rounds: Map<string, Round>): Generator<string> {
  const inRounds = commands.filter(({ sent }) => sent.round !== undefined);
  const byHand = groupBy(inRounds, ({ player, sent }) => `${nameOf(sent)}, ${player}`);
  for (const [hand, own] of byHand) {
    if (own.some(({ reply }) => reply?.ok) && !rounds.has(nameOf(own[0]!.sent))) {
      yield `commands: ${hand} was acknowledged, but has no record`;
    }
  }
  for (const [name, { lock, ending }] of rounds) {
    for (const { player } of lock?.bets ?? []) {
      if (!byHand.has(`${name}, ${player}`)) yield `commands: ${name}, ${player} never bet`;
    }
    if (lock && ending.type !== 'result') yield `records: ${name} was cancelled after its lock`;
  }
  for (const [hand, own] of byHand) {
    const { lock, ending } = rounds.get(nameOf(own[0]!.sent)) ?? {};
    // A cancelled round returns its bets, which the wallets then show.
    if (!lock || ending?.type !== 'result') continue;
    const index = lock.bets.findIndex(({ player }) => player === own[0]!.player);
    const bet = lock.bets[index];
    for (const { type, sent } of own.filter(({ reply }) => reply?.ok)) {
      if (type === 'bet' && (bet?.seedHash !== sent.seedHash || bet?.amount !== sent.amount)) {
        yield `commands: ${hand} has an acknowledged bet that the lock lacks`;
      }
      if (type === 'reveal' && ending.seeds?.[index] !== sent.seed) {
        yield `commands: ${hand} has an acknowledged seed that the result lacks`;
      }
    }
    const recorded = ending.moves.filter(({ seat, timeout }) => seat === bet?.seat && !timeout);
    const moves = recorded.map(({ move }) => move);
    const acts = own.filter(({ type }) => type === 'act');
    if (!explains(acts, moves)) {
      const told = acts.map(
        ({ sent, reply }) => `${sent.move} (${reply?.code ?? reply?.event ?? 'no event'})`,
      );
      yield `commands: ${hand} sent ${told.join(', ')}, but the record has ${moves.join(', ')}`;
    }
  }
}

/** An acknowledged move is recorded once, in order. Any other may have been made by an earlier sending. */
function explains([act, ...later]: readonly Command[], moves: readonly string[]): boolean {
  if (!act) return moves.length === 0;
  if (act.sent.move === moves[0] && explains(later, moves.slice(1))) return true;
  return act.reply?.event === undefined && explains(later, moves);
}

function* auditSightings(sightings: readonly Sighting[], rounds: Map<string, Round>): Generator<string> {
  for (const [name, seen] of groupBy(sightings, nameOf)) {
    const record = rounds.get(name)?.record;
    const plays = record && seen.some(({ play }) => play !== undefined) ? playsOf(record) : [];
    for (const { commitment, lock, result, play, moveCount = 0 } of seen) {
      if (commitment !== (record ?? seen[0]!).commitment) yield `shown: ${name} had another commitment`;
      else if (lock !== undefined && lock !== record?.lock) yield `shown: ${name} had another lock`;
      else if (result !== undefined && result !== record?.result) yield `shown: ${name} had another result`;
      else if (play !== undefined && !isDeepStrictEqual(plain(play), plays[moveCount])) {
        yield `shown: ${name} had other cards after ${moveCount} moves`;
      }
    }
  }
}

/** The game's view after the deal and after each move, worked out from the record alone. */
function playsOf(record: RoundRecord): unknown[] {
  const { ok, round } = checkRecord(record);
  if (!ok || !round?.dealtFrom || round.ending.type !== 'result') return [];
  const { game: name, rules } = round.commitment;
  const { bets, entropy, secret } = round.dealtFrom;
  const game = gameNamed(name);
  const deal = game.deal(rules, bets, entropy, secret);
  const view = game.open(rules, bets);
  game.start(view, deal);
  const plays = [plain(view)];
  for (const { seat, move } of round.ending.moves) {
    game.play(view, deal, seat, move);
    plays.push(plain(view));
  }
  return plays;
}

function* auditChips(
  { commands, journal, wallets }: Evidence,
  rounds: Map<string, Round>,
): Generator<string> {
  if (new Set(journal.map(({ id }) => id)).size < journal.length)
    yield 'transfers: one is in the journal twice';
  const hands = [...rounds.values()].flatMap(({ lock, ending }) =>
    lock && ending.type === 'result'
      ? ending.payouts.map(({ staked, payout }, index) => ({
          player: lock.bets[index]?.player ?? '',
          won: payout - staked,
        }))
      : [],
  );
  const handsOf = groupBy(hands, ({ player }) => player);
  const journalOf = groupBy(journal, ({ player }) => player);
  const sitsOf = groupBy(
    commands.filter(({ sent }) => sent.buyIn !== undefined),
    ({ player }) => player,
  );
  for (const [player, balance] of wallets) {
    const amounts = (kind: string) =>
      (journalOf.get(player) ?? []).filter((entry) => entry.kind === kind).map(({ amount }) => amount);
    const won = sum((handsOf.get(player) ?? []).map((hand) => hand.won));
    const [granted, buyIns, cashOuts] = [sum(amounts('grant')), amounts('buy-in'), amounts('cash-out')];
    if (balance !== granted + won) yield `chips: ${player} has ${balance}, not ${granted + won}`;
    if (sum(cashOuts) - sum(buyIns) !== won) yield `chips: the journal of ${player} does not come to ${won}`;
    const seatings = (sitsOf.get(player) ?? []).filter(({ reply }) => reply?.ok).length;
    if (buyIns.length !== seatings || cashOuts.length !== seatings) {
      yield `transfers: ${player} sat ${seatings} times, with ${buyIns.length} buy-ins and ${cashOuts.length} cash-outs`;
    }
  }
}

function plain(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value));
}

function groupBy<Item>(items: readonly Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}
