import { sha256Hex } from '#primitives';
import type { Payment } from '#protocol/admin';
import { RefusalError } from '#protocol/errors';
import { keysFor } from './layout.js';
import type { Link } from './link.js';
import { loadScript } from './script.js';
import { newMovement, walletAccount, type JournalEntry } from './transfer.js';

const claimField = loadScript('claim-field');
const payScript = loadScript('pay');

/** Leaves room for winnings below 2^53. */
export const MAX_WALLET = 1e15;

export interface PaymentRequest extends Pick<Payment, 'kind' | 'player' | 'amount'> {
  readonly idempotencyKey: string;
}

/** What an idempotency key is bound to. */
export function askedOf({ kind, player, amount }: Pick<JournalEntry, 'kind' | 'player' | 'amount'>): string {
  return `${kind} ${player} ${amount}`;
}

/** The start of a payment's kept result. The balance follows it. */
export function stampOf({ id, unixMs }: JournalEntry): string {
  return `${id} ${unixMs}`;
}

/**
 * Moves chips between a wallet and the outside, once for each key. The key's shard binds it to one request,
 * then the wallet's shard applies that and keeps the result, a refusal included. Neither is ever forgotten.
 */
export async function pay(link: Link, request: PaymentRequest): Promise<Payment> {
  const { idempotencyKey, kind, player, amount } = request;
  const field = sha256Hex(idempotencyKey).slice(0, 32);
  const asked = askedOf(request);
  const claims = keysFor(field);
  const claimed = await link.run<string>(claimField, claims.shard, (call) => ({
    hash: call.key(claims.paymentClaims),
    field: call.text(field),
    value: call.text(asked),
  }));
  if (claimed !== asked) {
    throw new RefusalError('payment.conflict');
  }

  const keys = keysFor(player);
  const subject = (await link.read((redis) => redis.hget(keys.player(player), 'subject'))) ?? undefined;
  const journal: JournalEntry = { kind, ...newMovement(player, amount), keyHash: field, subject };
  const result = await link.run<string>(payScript, keys.shard, (call) => ({
    payments: call.key(keys.payments),
    accounts: call.key(keys.accounts),
    outbox: call.key(keys.outbox),
    field,
    account: walletAccount(player),
    amount: String(amount),
    isWithdrawal: kind === 'withdrawal',
    maxWallet: MAX_WALLET,
    stamp: stampOf(journal),
    journal: call.text(JSON.stringify(journal)),
  }));
  if (result === 'short')
    throw new RefusalError('chips.insufficient', 'The wallet did not hold this amount.');
  if (result === 'full') {
    throw new RefusalError('payment.wallet-full', `A wallet takes deposits up to ${MAX_WALLET} hundredths.`);
  }
  const [id = '', unixMs, balance] = result.split(' ');
  return { id, kind, player, amount, balance: Number(balance), unixMs: Number(unixMs) };
}
