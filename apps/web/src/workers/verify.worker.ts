import { checkRecords, keyHistoryIn, type RecordsCheck } from '#audit/check-records';
import { explainRound, type Explanation } from '#audit/explain';
import { InputError } from '#audit/input-error';
import { ObjectSplitter, type FoundObject } from '#audit/object-splitter';
import { pastedHex } from '#audit/pasted';
import { listPayouts, pastedBoard, type BoardValues, type Payout } from '#audit/published-board';
import { checkProof, type ProofCheck, type ProofValues } from '#audit/published-proof';
import { checkShoe, type ShoeCheck, type ShoeValues } from '#audit/published-shoe';
import { traceMines, traceShoe, type MineStep, type ShoeTrace } from '#audit/trace';
import { trustedBeacons } from '#audit/trusted-beacons';
import { QUICKNET } from '#dealer/beacon';
import { parseSigningKey } from '#protocol/note';
import type { Note } from '#protocol/statements';
import { offer } from './remote.js';

export interface RecordsReport extends RecordsCheck {
  readonly explanation: Explanation | undefined;
}

export interface BoardReport {
  readonly proof: ProofCheck | undefined;
  readonly random: string | null;
  readonly size: number;
  readonly mines: readonly MineStep[];
  readonly payouts: readonly Payout[];
}

const LABELS: Record<string, string | undefined> = {
  keys: 'the key history',
  mines: 'the number of mines',
  size: 'the number of tiles',
  decks: 'the number of decks',
  cards: 'the number of cards',
  random: 'the random value',
  'request-hex': 'its hex',
};
const name = (field: string): string => LABELS[field] ?? `the ${field.replace('-', ' ')}`;
const unreadable = (what: string) => (reason: string) => new InputError(`${what} cannot be read: ${reason}`);
const checkBeacon = trustedBeacons([QUICKNET]);

async function* objectsIn(file: Blob, cannotRead: (reason: string) => Error): AsyncGenerator<FoundObject> {
  const splitter = new ObjectSplitter(cannotRead);
  const reader = file
    .stream()
    .pipeThrough(new TextDecoderStream('utf-8', { fatal: true }))
    .getReader();
  for (;;) {
    const { value, done } = await reader.read().catch(() => {
      throw cannotRead('it is not UTF-8 text; save it as UTF-8');
    });
    if (done) break;
    yield* splitter.read(value);
  }
  splitter.finish();
}

async function readKeyHistory(text: string): Promise<Note[] | undefined> {
  const cannotRead = unreadable('the key history');
  for await (const { value } of objectsIn(new Blob([text]), cannotRead))
    return keyHistoryIn(value, cannotRead);
  return undefined;
}

async function records(file: Blob, key = '', keys = ''): Promise<RecordsReport> {
  const cannotRead = unreadable('this');
  const check = await checkRecords(objectsIn(file, cannotRead), {
    pinnedKey: key.trim() === '' ? undefined : parseSigningKey(key),
    keyHistory: await readKeyHistory(keys),
    equip: (_, trust) => ({ ...trust, checkBeacon }),
    cannotRead,
    name,
  });
  return { ...check, explanation: check.shown && explainRound(check.shown) };
}

function shoe(values: ShoeValues): ShoeCheck & ShoeTrace {
  const check = checkShoe(values, name);
  return { ...check, ...traceShoe(check.serverSeed, check.clientSeed, check.decks, check.cards.length) };
}

function board(values: BoardValues & ProofValues): BoardReport {
  const { size, count } = pastedBoard(values, name);
  const hasProof = (values.publicKey ?? values.proof ?? values.request) !== undefined;
  if (!hasProof && values.random === undefined)
    throw new InputError('give the random value, or a proof with its public key and request');
  const proof = hasProof ? checkProof(values, name) : undefined;
  const random = proof ? proof.random : pastedHex(name('random'), values.random ?? '', 32);
  const mines = random === null ? [] : traceMines(random, size, count);
  return { proof, random, size, mines, payouts: listPayouts(size, count) };
}

const jobs = { records, shoe, board };
export type VerifyJobs = typeof jobs;
offer(jobs);
