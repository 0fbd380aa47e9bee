import { Body } from '@nestjs/common';
import type { LedgerReport, Payment } from '#protocol/admin';
import { RefusalError } from '#protocol/errors';
import { ID_PATTERN } from '#protocol/statements';
import { MAX_AMOUNT } from '#protocol/table-view';
import { Coalesced } from '#store/coalesced';
import { checkLedger } from '#store/ledger-check';
import { pay } from '#store/payments';
import { Store } from '#store/store';
import { SignIn } from '../auth/sign-in.js';
import { AdminController } from './admin-controller.js';
import { TextField, WholeField } from './field.js';
import { existingPlayer, SubjectField } from './players.controller.js';
import { LEDGER_REPORT, PAYMENT } from './replies.js';
import { AdminRoute } from './route.js';

class PaymentOrder {
  @TextField(ID_PATTERN, "a player's id; give this or subject", { optional: true })
  player?: string;

  @SubjectField()
  subject?: string;

  @WholeField(1, MAX_AMOUNT, 'in hundredths of a chip')
  amount!: number;

  @TextField(/^[!-~]{1,128}$/, 'your own id for this payment: 1 to 128 ASCII characters, without spaces')
  idempotencyKey!: string;
}

@AdminController('admin')
export class MoneyController {
  private readonly checking = new Coalesced(() => checkLedger(this.store.link));

  constructor(
    private readonly store: Store,
    private readonly signIn: SignIn,
  ) {}

  @AdminRoute('POST', 'deposits', {
    action: 'money.deposit',
    role: 'cashier',
    summary: 'Add chips to a wallet, once for each idempotency key. A new subject becomes a player',
    returns: PAYMENT,
  })
  async deposit(@Body() order: PaymentOrder): Promise<Payment> {
    if (order.subject !== undefined && order.player === undefined)
      await this.store.players.enrol(order.subject);
    const { player, isGuest } = await this.holderOf(order);
    if (isGuest && !this.signIn.takesGuests) throw new RefusalError('player.guest');
    const { amount, idempotencyKey } = order;
    return pay(this.store.link, { kind: isGuest ? 'grant' : 'deposit', player, amount, idempotencyKey });
  }

  @AdminRoute('POST', 'withdrawals', {
    action: 'money.withdraw',
    role: 'cashier',
    summary:
      'Take chips out of a wallet, once for each idempotency key. Chips at a table are not in the wallet',
    returns: PAYMENT,
  })
  async withdraw(@Body() order: PaymentOrder): Promise<Payment> {
    const { player, isGuest } = await this.holderOf(order);
    if (isGuest) throw new RefusalError('player.guest');
    const { amount, idempotencyKey } = order;
    return pay(this.store.link, { kind: 'withdrawal', player, amount, idempotencyKey });
  }

  @AdminRoute('GET', 'ledger/check', {
    action: 'ledger.check',
    role: 'read-only',
    summary: 'Prove that the books balance, while play goes on',
    returns: LEDGER_REPORT,
  })
  check(): Promise<LedgerReport> {
    return this.checking.run();
  }

  private async holderOf({ player, subject }: PaymentOrder): Promise<{ player: string; isGuest: boolean }> {
    const { players } = this.store;
    if ((player === undefined) === (subject === undefined)) {
      throw new RefusalError('input.invalid', 'give player or subject, and not both');
    }
    const found =
      subject === undefined
        ? await existingPlayer(players, player ?? '')
        : await players.withSubject(subject);
    if (!found) throw new RefusalError('player.not-found');
    return { player: found.player, isGuest: found.subject === null };
  }
}
