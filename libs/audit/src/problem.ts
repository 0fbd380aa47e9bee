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
  | 'two-results';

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
