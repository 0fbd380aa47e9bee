import type { Keyring } from '#store/keyring';
import type { LogMark, Outbox, OutboxEntry } from '#store/outbox';
import { assertSameLog, type Expectation } from './log-identity.js';
import type { Ask } from './operations.js';

/**
 * Moves the outboxes to SQL: read, store, mark, clear. Nothing is claimed and storing skips what SQL has, so
 * any number of movers may run, and stop at any point.
 */
export class Mover {
  private mark: LogMark | undefined;
  private deliveredKeyring = '';

  constructor(
    private readonly outbox: Pick<Outbox, 'read' | 'mark' | 'clear'>,
    private readonly keyring: Keyring,
    private readonly ask: Ask,
    private readonly reportConflict: (message: string) => void,
  ) {}

  /** What any later look at the log must agree with. It has no mark until Redis has accepted this database. */
  get expectation(): Expectation {
    return { mark: this.mark, firstKey: this.keyring.keys.statements[0] };
  }

  /** Ties Redis to this database. Throws `SetupError` if the two do not belong together. */
  async pair(): Promise<LogMark> {
    const state = await this.ask('logState');
    assertSameLog(state, { firstKey: this.expectation.firstKey });
    const mark = await this.outbox.mark(state);
    // Another gateway may have moved more in between, so the count is read again.
    assertSameLog(await this.ask('logState'), { mark });
    return (this.mark = mark);
  }

  /** Moves one batch, and says whether more was waiting. */
  async move(): Promise<boolean> {
    if (!this.mark) await this.pair();
    const { version } = this.keyring;
    const { entries, hasMore, failure } = await this.outbox.read();
    if (entries.length > 0 || this.keyring.text !== this.deliveredKeyring)
      await this.deliver(entries, version);
    if (failure && !hasMore) throw failure;
    return hasMore;
  }

  private async deliver(entries: readonly OutboxEntry[], readAtVersion: number): Promise<void> {
    // A key exists before any record that uses it, so from here on the keyring covers the whole batch.
    const [mark] = await Promise.all([this.remark(0), this.keyring.refresh()]);
    const { keys, text } = this.keyring;
    const keyring = text === this.deliveredKeyring ? undefined : text;
    const delivery = { entries, keyStatements: keys.statements, keyring, readAtVersion, mark };
    const receipt = await this.ask('storeDelivery', delivery).catch((error: unknown) => {
      // Until SQL is back, each try then costs Redis nothing.
      this.mark = undefined;
      throw error;
    });
    receipt.conflicts.forEach((message) => this.reportConflict(message));
    this.deliveredKeyring = text;
    await this.remark(receipt.entries);
    await this.outbox.clear(entries);
  }

  private async remark(entries: number): Promise<LogMark> {
    const { origin } = this.mark ?? (await this.pair());
    return (this.mark = await this.outbox.mark({ origin, entries }));
  }
}
