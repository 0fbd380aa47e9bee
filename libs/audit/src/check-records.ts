import { KeyChain } from '#protocol/key-chain';
import { StatementError } from '#protocol/note';
import type { Note } from '#protocol/statements';
import { checkKeys } from './check-keys.js';
import { checkRecord, type CheckedRound, type Trust } from './check-record.js';
import type { FieldName } from './input-error.js';
import type { FoundObject } from './object-splitter.js';
import type { PlacedProblem, Problem } from './problem.js';
import { readReceipt } from './read-receipt.js';
import { roundLink, RoundSelection } from './table-chain.js';
import { UnfinishedReceipts } from './unfinished-receipts.js';

/** Lists stop here, so that memory stays level however bad the input is. */
const MAX_LISTED = 100;

export interface RoundsOutcome {
  ok: boolean;
  /** A record that is given again counts once. */
  rounds: number;
  readonly problems: PlacedProblem[];
  /** Also those beyond the first 100, which are not listed. */
  problemCount: number;
  cancelledRounds: number;
  cutShortRounds: number;
  withheldSeats: number;
  /** Rounds that use a key which has since been revoked. */
  revokedKeyRounds: number;
  readonly signingKeys: string[];
  readonly keysCheckedAgainst: 'nothing' | 'key' | 'history' | 'key-and-history';
}

function addProblem(outcome: RoundsOutcome, problem: PlacedProblem): void {
  outcome.ok = false;
  if (outcome.problemCount++ < MAX_LISTED) outcome.problems.push(problem);
}

function noteKey({ signingKeys }: RoundsOutcome, signingKey: string): void {
  if (!signingKeys.includes(signingKey) && signingKeys.length < MAX_LISTED) signingKeys.push(signingKey);
}

function count(
  outcome: RoundsOutcome,
  { commitment, ending, withheldSeats }: CheckedRound,
  trust: Trust,
): void {
  const { signingKey, vrfKey = signingKey } = commitment;
  if (ending.type === 'cancellation') outcome.cancelledRounds++;
  else if (ending.cutShort) outcome.cutShortRounds++;
  outcome.withheldSeats += withheldSeats.length;
  if (trust.keys?.isRevoked(signingKey) || trust.keys?.isRevoked(vrfKey)) outcome.revokedKeyRounds++;
  noteKey(outcome, signingKey);
}

export interface RecordsCheck {
  readonly outcome: RoundsOutcome;
  /** The round whose working is worth showing: the only one, or the first that fails. */
  readonly shown?: CheckedRound;
}

interface Checking {
  readonly pinnedKey: string | undefined;
  readonly keyHistory: readonly Note[] | undefined;
  /** Adds the arithmetic that a record with this commitment calls for. */
  readonly equip: (commitment: unknown, trust: Trust) => Trust | Promise<Trust>;
  readonly cannotRead: (reason: string) => Error;
  readonly name: FieldName;
}

/** Checks any number of records, each by itself and against the others. */
export async function checkRecords(
  objects: AsyncIterable<FoundObject>,
  { pinnedKey, keyHistory, equip, cannotRead, name }: Checking,
): Promise<RecordsCheck> {
  const [withoutHistory, withHistory] = pinnedKey
    ? (['key', 'key-and-history'] as const)
    : (['nothing', 'history'] as const);
  const outcome: RoundsOutcome = {
    ok: true,
    rounds: 0,
    problems: [],
    problemCount: 0,
    cancelledRounds: 0,
    cutShortRounds: 0,
    withheldSeats: 0,
    revokedKeyRounds: 0,
    signingKeys: [],
    keysCheckedAgainst: keyHistory ? withHistory : withoutHistory,
  };
  let trust: Trust = {};
  try {
    if (keyHistory) {
      const keys = new KeyChain(pinnedKey);
      keys.extend(keyHistory);
      trust = { keys };
    }
  } catch (error) {
    if (!(error instanceof StatementError)) throw error;
    addProblem(outcome, { code: 'key-history', message: error.message });
    return { outcome };
  }

  const selection = new RoundSelection();
  const unfinished = new UnfinishedReceipts(selection);
  const checkPin = (signingKey: string): Problem[] => {
    if (!pinnedKey || trust.keys || signingKey === pinnedKey) return [];
    const message = `the round's key ${signingKey} is not the given one; if keys were rotated, add ${name('keys')}`;
    return [{ code: 'unknown-key', message }];
  };
  const holdUnfinished = (value: object, line: number): Problem[] => {
    try {
      const receipt = readReceipt(value);
      const problems = trust.keys ? checkKeys(receipt, trust.keys) : checkPin(receipt.signingKey);
      if (problems.length > 0) return problems;
      noteKey(outcome, receipt.signingKey);
      unfinished.add(receipt, line);
      return [];
    } catch (error) {
      if (!(error instanceof StatementError)) throw error;
      return [{ code: 'receipt', message: `the receipt proves nothing: ${error.message}` }];
    }
  };
  const settleUnfinished = (): void => {
    const { rounds, problems } = unfinished.settle();
    outcome.rounds += rounds;
    for (const problem of problems) addProblem(outcome, problem);
  };
  let latest: CheckedRound | undefined;
  let firstFailed: CheckedRound | undefined;
  for await (const { value, line } of objects) {
    if (!('commitment' in value || 'lock' in value || 'result' in value)) {
      throw cannotRead(`the object on line ${line} is not a record: it has no commitment, lock or result`);
    }
    if ((value.result ?? null) === null) {
      const problems = holdUnfinished(value, line);
      if (problems.length > 0) outcome.rounds++;
      for (const problem of problems) addProblem(outcome, { ...problem, line });
      if (unfinished.isFull) settleUnfinished();
      continue;
    }
    trust = await equip(value.commitment, trust);
    const { problems, round } = checkRecord(value, trust);
    if (round) {
      problems.push(...checkPin(round.commitment.signingKey));
      const link = roundLink(round);
      if (!selection.has(link)) {
        outcome.rounds++;
        count(outcome, round, trust);
        // A record that its own keys did not sign is no evidence against the rounds around it.
        const isGenuine = !problems.some(({ code }) => code === 'signature' || code === 'unknown-key');
        const conflict = isGenuine && selection.add(link);
        if (conflict) problems.push(conflict);
      }
      latest = round;
      if (problems.length > 0) firstFailed ??= round;
    } else {
      outcome.rounds++;
    }
    const place = { line, table: round?.commitment.table, round: round?.commitment.round };
    for (const problem of problems) addProblem(outcome, { ...problem, ...place });
  }
  settleUnfinished();
  if (outcome.rounds === 0) throw cannotRead('it holds no record');
  return { outcome, shown: outcome.rounds === 1 ? latest : firstFailed };
}

export function keyHistoryIn(
  { statements }: Record<string, unknown>,
  cannotRead: Checking['cannotRead'],
): Note[] {
  if (Array.isArray(statements) && statements.length > 0) return statements as Note[];
  throw cannotRead('a key history is {"statements":[...]}, as /api/keys serves it');
}
