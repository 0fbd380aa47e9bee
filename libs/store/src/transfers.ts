import type { Seated } from '#protocol/commands';
import { refuse, type ErrorCode, type Reply } from '#protocol/errors';
import { keysFor, keysOfShard } from './layout.js';
import { StoreUnavailableError, type Link } from './link.js';
import { loadScript } from './script.js';
import type { Sweeper } from './sweeper.js';
import { TRANSFER_FINISHED } from './table-queue.js';
import type { Tables } from './tables.js';
import {
  describeDestination,
  describeSource,
  endsOf,
  newMovement,
  walletAccount,
  type BuyInTransfer,
  type JournalEntry,
  type Ticket,
} from './transfer.js';

const startBuyIn = loadScript('start-buy-in');
const receiveCashOut = loadScript('receive-cash-out');
const finishTransfer = loadScript('finish-transfer');

/** How long a repeat of a `sit` or `quickJoin` command still gets its first answer. */
const ANSWER_KEPT_SECONDS = 3_600;

export interface BuyInRequest {
  readonly player: string;
  readonly name: string;
  readonly commandId: string;
  /** What the command asked, to tell a repeat from another command with the same id. */
  readonly asked: string;
  readonly table: string;
  readonly amount: number;
  readonly seat?: number;
}

type Started = ['pending', string, number, number] | ['answered', string] | ['refused', ErrorCode];

/**
 * Moves chips between wallets and seats in three atomic steps: the source takes them out, the destination
 * records accept or refuse, and the source closes the transfer. Any gateway can repeat the last two.
 */
export class Transfers {
  private readonly underWay = new Map<string, { player: string; outcome: Promise<Reply> }>();

  constructor(
    private readonly link: Link,
    private readonly tables: Tables,
    private readonly sweeper: Sweeper,
  ) {}

  async buyIn(request: BuyInRequest): Promise<Reply<Seated>> {
    for (;;) {
      const started = await this.start(request);
      if (started[0] === 'refused') return refuse(started[1]);
      if (started[0] === 'answered') return JSON.parse(started[1]) as Reply<Seated>;
      const [, text, number, floor] = started;
      const outcome = await this.complete({
        transfer: JSON.parse(text) as BuyInTransfer,
        text,
        number,
        floor,
      });
      // Otherwise another gateway closed it first, and the wallet's shard has the answer.
      if (outcome !== TRANSFER_FINISHED) return outcome as Reply<Seated>;
    }
  }

  complete(ticket: Ticket): Promise<Reply> {
    const { id, player } = ticket.transfer;
    let running = this.underWay.get(id);
    if (!running) {
      running = { player, outcome: this.deliver(ticket).finally(() => this.underWay.delete(id)) };
      this.underWay.set(id, running);
    }
    return running.outcome;
  }

  /** Waits for the transfers that this gateway is completing: one player's, or all. */
  async settled(player?: string): Promise<void> {
    const waitedFor = [...this.underWay.values()].filter(
      (running) => (player ?? running.player) === running.player,
    );
    await Promise.allSettled(waitedFor.map(({ outcome }) => outcome));
  }

  private start({ player, name, commandId, asked, table, amount, seat }: BuyInRequest): Promise<Started> {
    const keys = keysFor(player);
    const startedAt = this.sweeper.now(keys.shard);
    const movement = newMovement(player, amount);
    return this.link.run<Started>(startBuyIn, keys.shard, (call) => ({
      player: call.key(keys.player(player)),
      seats: call.key(keys.seats(player)),
      attempt: call.key(keys.buyIn(player, commandId)),
      table,
      asked,
      mustWait: this.sweeper.isBacklogOverflowing,
      source: describeSource(call, { kind: 'buy-in', ...movement, table, startedAt, commandId, name, seat }),
    }));
  }

  private async deliver(ticket: Ticket): Promise<Reply> {
    const { transfer } = ticket;
    if (transfer.kind === 'cash-out') {
      const keys = keysFor(transfer.player);
      await this.link.run(receiveCashOut, keys.shard, (call) => ({
        seats: call.key(keys.seats(transfer.player)),
        table: transfer.table,
        destination: describeDestination(call, ticket, { ok: true }),
      }));
      return this.finish(ticket, { ok: true });
    }
    const outcome = await this.tables.submit(transfer.table, {
      type: 'receive',
      ticket: { ...ticket, transfer },
    });
    if (outcome === TRANSFER_FINISHED) return outcome;
    // Only a refusal that the table has recorded may be refunded. These say nothing about what it did.
    if (!outcome.ok && outcome.code.startsWith('service.')) throw new StoreUnavailableError(outcome.message);
    return this.finish(ticket, outcome);
  }

  private async finish({ transfer, text }: Ticket, outcome: Reply): Promise<Reply> {
    const { id, kind, player, table, amount, unixMs } = transfer;
    const journal: JournalEntry = { id, kind, player, table, amount, unixMs };
    const { source, destination } = endsOf(transfer);
    const keys = keysOfShard(source.shard);
    await this.link.run(finishTransfer, keys.shard, (call) => ({
      pending: call.key(keys.pending),
      accounts: call.key(keys.accounts),
      outbox: call.key(keys.outbox),
      transfer: call.text(text),
      journal: call.text(JSON.stringify(journal)),
      buyIn: transfer.kind === 'buy-in' && {
        attempt: call.key(keys.buyIn(player, transfer.commandId)),
        seats: call.key(keys.seats(player)),
        table,
        account: walletAccount(player),
        peer: destination.shard,
        amount: String(amount),
        accepted: outcome.ok,
        outcome: JSON.stringify(outcome),
        keepSeconds: ANSWER_KEPT_SECONDS,
      },
    }));
    return outcome;
  }
}
