/** Every code that a refusal can carry, with its usual message. Codes are stable; messages are for people. */
export const ERRORS = {
  'input.invalid': 'The message is malformed.',
  'input.unknown-command': 'There is no such command.',
  'input.too-large': 'The message is too large.',
  'route.not-found': 'There is no such route.',
  'origin.forbidden': 'Pages of this origin may not use the service. List it in CUTCARD_ORIGINS.',
  'auth.required': 'Sign in to play.',
  'auth.invalid': 'The token is not valid.',
  'auth.expired': 'The token has expired. Sign in again.',
  'auth.suspended': 'This player is suspended.',
  'auth.guests-off': 'This service does not take guests.',
  'command.conflict': 'This command id was already used for a different command.',
  'table.not-found': 'There is no such table.',
  'table.exists': 'A table with this id already exists.',
  'table.full': 'Every seat is taken.',
  'table.paused': 'The table is paused.',
  'table.closed': 'The table is closed.',
  'seat.taken': 'That seat is not free.',
  'seat.already-seated': 'You already have a seat at this table.',
  'seat.not-seated': 'You have no seat at this table.',
  'chips.insufficient': 'You do not have enough chips.',
  'chips.buy-in-too-small': 'The buy-in is below the smallest bet.',
  'round.not-found': 'The history has no such round.',
  'round.not-current': 'That round is not the one being played.',
  'round.wrong-phase': 'The round is not at that step.',
  'round.no-bet': 'You have no bet in this round.',
  'bet.wrong-commitment': 'That is not the commitment of this round.',
  'bet.already-placed': 'You have already bet in this round.',
  'bet.invalid': 'The table does not take this bet.',
  'reveal.wrong-seed': 'The seed does not match the hash in your bet.',
  'move.illegal': 'That move is not legal now.',
  'limit.exceeded': 'A limit of the service was reached.',
  'limit.rate': 'Too many messages. Slow down.',
  'service.no-history': 'The service cannot reach its history database. Try again later.',
  'service.backlog': 'Play is waiting for the history database.',
  'service.unavailable': 'The service cannot reach its store. Send the same command again.',
  'service.internal': 'The service failed to handle the command.',
  // Only the admin API gives the rest.
  'auth.forbidden': "The token's role does not allow this.",
  'table.is-copy': 'This table is a copy, and follows its original.',
  'key.not-found': 'There is no VRF or signing key with this id.',
  'key.master-not-shared': 'Some gateway cannot read the new master key.',
  'key.master-file': 'The master key file cannot be added to.',
  'payment.conflict': 'This idempotency key was already used with other details.',
  'payment.wallet-full': 'The wallet would hold too much.',
  'player.not-found': 'There is no such player.',
  'player.guest': "A guest's chips are play chips, and never mix with money.",
  'token.not-found': 'There is no token with this name.',
  'token.exists': 'A token with this name exists, or once did.',
  'token.last-owner': 'This is the last owner token. Create another first.',
} as const;

export type ErrorCode = keyof typeof ERRORS;

export interface Refusal {
  readonly ok: false;
  readonly code: ErrorCode;
  readonly message: string;
}

export type Reply<Fields = object> = ({ readonly ok: true } & Fields) | Refusal;

export function refuse(code: ErrorCode, message: string = ERRORS[code]): Refusal {
  return { ok: false, code, message };
}

/** Whether the same command, with the same id, should be sent again after a pause. */
export function isRetryable(code: ErrorCode): boolean {
  return code === 'service.unavailable' || code === 'service.backlog' || code === 'limit.rate';
}

/** A refusal as an exception, for callers that cannot return one. */
export class RefusalError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string = ERRORS[code],
  ) {
    super(message);
    this.name = 'RefusalError';
  }
}
