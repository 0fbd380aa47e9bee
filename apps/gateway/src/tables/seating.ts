import { Injectable } from '@nestjs/common';
import type { QuickJoinCommand, Seated, SitCommand } from '#protocol/commands';
import { refuse, RefusalError, type Reply } from '#protocol/errors';
import type { Seat } from '#protocol/table-view';
import type { Identity } from '#store/players';
import { Store } from '#store/store';
import type { TableSummary } from '#store/summaries';
import type { Request } from '#store/table-queue';
import { seatOf } from '#table/view';
import { Settings } from '../settings.js';
import { Vacancies } from './vacancies.js';

/** Finds players their seats. */
@Injectable()
export class Seating {
  /** For each table that buy-ins are on their way to, the seats that it will then have taken. */
  private readonly expected = new Map<string, { buyIns: number; seated: number }>();
  /** Each player's latest quick join, until it is answered. */
  private readonly joining = new Map<string, Promise<unknown>>();
  private readonly vacancies: Vacancies;

  constructor(
    private readonly store: Store,
    private readonly settings: Settings,
  ) {
    this.vacancies = new Vacancies(store.summaries);
  }

  async sit({ player, name }: Identity, { id, table, buyIn, seat }: SitCommand): Promise<Reply<Seated>> {
    if (!this.store.tables.peek(table)?.state) await this.store.tables.read(table);
    const asked = JSON.stringify(['sit', table, buyIn, seat]);
    return this.store.transfers.buyIn({ player, name, commandId: id, asked, table, amount: buyIn, seat });
  }

  /** One at a time for each player, so that each finds the seat that the one before it took. */
  async quickJoin(identity: Identity, command: QuickJoinCommand): Promise<Reply<Seated>> {
    const { player } = identity;
    const join = (): Promise<Reply<Seated>> => this.join(identity, command);
    const reply = this.joining.get(player)?.then(join, join) ?? join();
    this.joining.set(player, reply);
    try {
      return await reply;
    } finally {
      if (this.joining.get(player) === reply) this.joining.delete(player);
    }
  }

  /** Takes a seat at the table or at a copy of it, opening another copy when all are full. */
  private async join({ player, name }: Identity, command: QuickJoinCommand): Promise<Reply<Seated>> {
    const { summaries, players, transfers } = this.store;
    const [account] = await Promise.all([players.account(player), summaries.refresh()]);
    const kind = summaries.byId.get(summaries.byId.get(command.table)?.kind ?? '');
    if (!kind) return refuse('table.not-found');
    const asked = JSON.stringify(['quickJoin', kind.id, command.buyIn]);
    const buyIn = (table: string): Promise<Reply<Seated>> =>
      transfers.buyIn({ player, name, commandId: command.id, asked, table, amount: command.buyIn });

    for (const table of account?.tables ?? []) {
      const held = summaries.byId.get(table)?.kind === kind.id && (await this.seatAt(table, player));
      if (!held) continue;
      if (!held.leaving) return { ok: true, table, seat: held.seat };
      // The table refuses a new buy-in, but a repeat of the command that took this seat gets its first answer.
      const reply = await buyIn(table);
      if (reply.ok) return reply;
    }
    if (kind.status !== 'open') return refuse(`table.${kind.status}`);

    for (const table of this.candidates(kind)) {
      const release = this.reserve(table);
      try {
        if (summaries.byId.get(table)?.status !== 'open') {
          // Nobody gets a table opened that they cannot sit at.
          if (command.buyIn < kind.config.minBet) return refuse('chips.buy-in-too-small');
          if (command.buyIn > (account?.balance ?? 0)) return refuse('chips.insufficient');
          await this.openCopy(table, kind);
        }
        const reply = await buyIn(table);
        if (reply.ok) return reply;
        if (reply.code === 'seat.already-seated') {
          const held = await this.seatAt(table, player);
          if (held && !held.leaving) return { ok: true, table, seat: held.seat };
        } else if (reply.code !== 'table.full' && reply.code !== 'table.closed') return reply;
      } finally {
        // Until the next refresh the summary would still show the seat as free.
        summaries.refresh().then(release, release);
      }
    }
    return refuse('table.full', 'Every table of this kind is full.');
  }

  /** Open tables with a free seat come first, then those that would have to be opened. */
  private *candidates(kind: TableSummary): Generator<string> {
    const { byId } = this.store.summaries;
    for (const id of this.vacancies.of(kind.id, this.settings.maxTablesPerKind)) {
      const seated = Math.max(byId.get(id)?.seated ?? 0, this.expected.get(id)?.seated ?? 0);
      if (seated < kind.config.seats) yield id;
    }
  }

  /** A closed copy is opened again, never made anew, so that its rounds stay one chain. */
  private async openCopy(table: string, { id: kind, config }: TableSummary): Promise<void> {
    const requests: Request[] = this.store.summaries.byId.has(table)
      ? [
          { type: 'change', config },
          { type: 'set-status', status: 'open' },
        ]
      : [{ type: 'create', kind, config }];
    for (const reply of await Promise.all(
      requests.map((request) => this.store.tables.submit(table, request)),
    )) {
      if (!reply.ok && reply.code !== 'table.exists') throw new RefusalError(reply.code, reply.message);
    }
  }

  private async seatAt(table: string, player: string): Promise<Seat | undefined> {
    return seatOf((await this.store.tables.read(table)).state.view, player);
  }

  /** Spreads a crowd over the tables at once, where otherwise all would try the same seat. */
  private reserve(table: string): () => void {
    const seated = this.store.summaries.byId.get(table)?.seated ?? 0;
    const expected = this.expected.get(table) ?? { buyIns: 0, seated };
    this.expected.set(table, expected);
    expected.buyIns++;
    expected.seated = Math.max(expected.seated, seated) + 1;
    return () => {
      if (--expected.buyIns === 0) this.expected.delete(table);
    };
  }
}
