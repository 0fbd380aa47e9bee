export type ProblemCode =
  | 'malformed'
  | 'signature'
  | 'key-history'
  | 'unknown-key'
  | 'link'
  | 'rules'
  | 'bet'
  | 'seed'
  | 'server-seed'
  | 'proof'
  | 'beacon'
  | 'move'
  | 'outcome'
  | 'payout'
  | 'cut-short'
  | 'missing-round'
  | 'repeated-round'
  | 'broken-chain'
  | 'late-lock'
  | 'two-commitments'
  | 'two-locks'
  | 'two-results'
  | 'checkpoint'
  | 'cut-off'
  | 'root'
  | 'rewritten-log'
  | 'receipt'
  | 'unfinished'
  | 'vanished-round';

export interface Problem {
  readonly code: ProblemCode;
  readonly message: string;
}

/** A problem after which the rest of a record cannot be checked. */
export class RecordError extends Error {
  constructor(
    readonly code: ProblemCode,
    message: string,
  ) {
    super(message);
  }
}

/** A problem, and as much as is known of where it is. */
export interface PlacedProblem extends Problem {
  readonly table?: string;
  readonly round?: number;
  /** The entry's place in the log, from 0. */
  readonly index?: number;
  /** The line of the file that was given, from 1. */
  readonly line?: number;
}
