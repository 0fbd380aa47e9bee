import { refuse } from '#protocol/errors';
import type { TableConfig } from '#protocol/table-view';
import { advance } from '#table/advance';
import { decide, type TableCommand, type TableReply } from '#table/decide';
import { Draft, type TableContext } from '#table/draft';
import { newTable, nextDeadline, type TableState } from '#table/state';
import type { Commit, CommitResult, CommitWrite } from './commits.js';
import { createEntry, encodeEntry, type Entry } from './entry.js';
import type { Keyring } from './keyring.js';
import { StoreUnavailableError } from './link.js';
import { SetupError } from './setup-error.js';
import { summarise, summaryDiffers } from './summaries.js';
import type { TableCopy } from './table-copy.js';
import { newMovement, type BuyInTransfer, type CashOutTransfer, type Ticket } from './transfer.js';

/** Each lost check means that another gateway got a commit in, so only a fault can use these up. */
const MAX_ATTEMPTS = 50;

export type Request =
  | TableCommand
  | { readonly type: 'create'; readonly kind: string; readonly config: TableConfig }
  | { readonly type: 'receive'; readonly ticket: Ticket<BuyInTransfer> }
  /** Decides nothing: answers once the copy is known to be current. */
  | { readonly type: 'confirm' };

/** What a queue needs from the gateway's store. */
export interface QueueHost {
  readonly keyring: Keyring;
  contextFor(copy: TableCopy): TableContext;
  isSubscribed(copy: TableCopy): boolean;
  /** See `Commits.turn`. */
  turn(copy: TableCopy): Promise<void> | undefined;
  send(commit: Commit): Promise<CommitResult>;
  /** This gateway's own commit is durable. */
  committed(copy: TableCopy, entry: Entry, before: TableState | undefined, write: CommitWrite): void;
  /** A cash-out of such a commit, which has yet to reach its wallet. */
  cashedOut(ticket: Ticket): void;
  readClock(copy: TableCopy): Promise<void>;
  conflicted(): void;
  report(error: unknown): void;
}

interface Waiting {
  readonly request: Request;
  readonly resolve: (reply: TableReply) => void;
}

/** The reply to a buy-in that its source has already closed. */
export const TRANSFER_FINISHED = refuse('command.conflict', 'The transfer is already finished.');

/**
 * The path of a move: decides a table's waiting requests on the copy, commits them together if the version
 * is unchanged, and otherwise catches up and decides again. One commit is in flight at a time.
 */
export class TableQueue {
  lastUsedMs = performance.now();
  private readonly waiting: Waiting[] = [];
  private readonly heard: string[] = [];
  private isRunning = false;

  constructor(
    readonly copy: TableCopy,
    private readonly host: QueueHost,
  ) {}

  get isIdle(): boolean {
    return !this.isRunning;
  }

  /** Never rejects. After `service.unavailable` the request may or may not have been applied. */
  submit(request: Request): Promise<TableReply> {
    return new Promise((resolve) => {
      this.waiting.push({ request, resolve });
      if (!this.isRunning) void this.run();
    });
  }

  /** Messages wait while a commit is in flight: one that follows it can arrive before its reply. */
  hear(message: string): void {
    this.heard.push(message);
    if (!this.isRunning) void this.run();
  }

  private async run(): Promise<void> {
    this.isRunning = true;
    while (this.waiting.length > 0 || this.heard.length > 0) {
      if (this.waiting.length > 0) await this.host.turn(this.copy);
      const batch = this.takeBatch();
      const replies = await this.answer(batch.map(({ request }) => request));
      for (const [index, { resolve }] of batch.entries())
        resolve(replies[index] ?? refuse('service.internal'));
    }
    this.lastUsedMs = performance.now();
    this.isRunning = false;
  }

  /** A buy-in goes alone, because Redis may know its outcome already and then drops the whole commit. */
  private takeBatch(): Waiting[] {
    const buyIn = this.waiting.findIndex(({ request }) => request.type === 'receive');
    return this.waiting.splice(0, buyIn < 0 ? this.waiting.length : Math.max(buyIn, 1));
  }

  private async answer(requests: readonly Request[]): Promise<TableReply[]> {
    try {
      return await this.commit(requests);
    } catch (error) {
      this.copy.isStale = true;
      this.host.report(error);
      if (error instanceof StoreUnavailableError || error instanceof SetupError) {
        return requests.map(() => refuse('service.unavailable'));
      }
      if (requests.length <= 1) return [refuse('service.internal')];
      // One faulty request must not take its neighbours with it.
      const replies = [];
      for (const request of requests) replies.push(...(await this.answer([request])));
      return replies;
    }
  }

  private async commit(requests: readonly Request[]): Promise<TableReply[]> {
    const { copy, host } = this;
    let hasFailed = false;
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      for (const message of this.heard.splice(0)) copy.hear(message);
      const hasJustRead = copy.isStale;
      if (hasJustRead) await copy.catchUp();
      if (requests.length === 0) return [];

      let decided;
      try {
        decided = decideAll(copy, requests, host.contextFor(copy));
      } catch (error) {
        // The copy and the keyring may be of different ages, so that the round's key seems to be missing.
        if (hasFailed) throw error;
        hasFailed = copy.isStale = true;
        await host.keyring.refresh();
        continue;
      }
      const { draft, replies } = decided;
      const [first] = requests;
      const buyIn =
        first?.type === 'receive' && replies[0] ? { ticket: first.ticket, outcome: replies[0] } : undefined;
      if (
        hasJustRead &&
        !buyIn &&
        !draft?.events.length &&
        first?.type === 'confirm' &&
        requests.length === 1
      ) {
        return replies;
      }

      const result = await this.store(draft, buyIn);
      if (result === 'stale') {
        copy.isStale = true;
        host.conflicted();
      } else if (result === 'keys') {
        await host.keyring.refresh();
      } else if (result === 'late') {
        await host.readClock(copy);
      } else if (result[0] === 'decided') {
        return [result[1] === 'finished' ? TRANSFER_FINISHED : (JSON.parse(result[1]) as TableReply)];
      } else {
        return replies;
      }
    }
    throw new StoreUnavailableError(`table ${copy.id} lost ${MAX_ATTEMPTS} version checks in a row`);
  }

  private async store(draft: Draft | undefined, buyIn: Commit['buyIn']): Promise<CommitResult> {
    const { copy, host } = this;
    const before = copy.state;
    const entry =
      draft?.events.length &&
      createEntry(`${draft.state.eventCount}-${draft.context.randomHex(6)}`, draft.context.now, draft.change);
    const write = draft && entry ? describeWrite(copy, draft, entry) : undefined;
    const dependsOnProcess = draft?.events.some(({ type }) => type === 'locked' || type === 'cancelled');
    const result = await host.send({
      table: copy.id,
      keys: copy.keys,
      log: copy.log,
      version: copy.version,
      keyVersion: host.keyring.version,
      process: dependsOnProcess ? copy.process : undefined,
      isSubscribed: host.isSubscribed(copy),
      buyIn,
      write,
    });
    if (draft && entry && write && (result === 'ok' || result[0] === 'ok')) {
      const [, floor = 0, ...numbers] = result === 'ok' ? [] : (result as ['ok', ...number[]]);
      copy.append(entry, draft.state, write.snapshot !== undefined);
      for (const [index, transfer] of write.cashOuts.entries())
        host.cashedOut({ transfer, text: JSON.stringify(transfer), number: numbers[index] ?? 0, floor });
      host.committed(copy, entry, before, write);
    }
    return result;
  }
}

function decideAll(
  copy: TableCopy,
  requests: readonly Request[],
  context: TableContext,
): { draft: Draft | undefined; replies: TableReply[] } {
  let draft = copy.state && new Draft(copy.state, context);
  const replies = requests.map((request): TableReply => {
    if (request.type === 'create') {
      if (draft) return refuse('table.exists');
      draft = new Draft(newTable(copy.id, request.kind, request.config), context);
      advance(draft);
      return { ok: true };
    }
    if (!draft) return refuse('table.not-found');
    if (request.type === 'confirm') return { ok: true };
    return decide(
      draft,
      request.type === 'receive' ? { type: 'buy-in', buyIn: request.ticket.transfer } : request,
    );
  });
  return { draft, replies };
}

function describeWrite(copy: TableCopy, draft: Draft, entry: Entry): CommitWrite {
  const { state: before, id: table } = copy;
  const { state, records, context } = draft;
  const deadline = nextDeadline(state);
  return {
    now: entry.now,
    entry: encodeEntry(entry),
    snapshot: copy.needsSnapshot ? JSON.stringify(state) : undefined,
    deadline: before && nextDeadline(before) === deadline ? undefined : deadline,
    summary: !before || summaryDiffers(before, state) ? summarise(state) : undefined,
    records,
    cashOuts: draft.cashOuts.map(({ player, amount }): CashOutTransfer => ({
      kind: 'cash-out',
      ...newMovement(player, amount),
      table,
      startedAt: context.now,
    })),
  };
}
