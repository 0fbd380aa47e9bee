import { Param, Query } from '@nestjs/common';
import { History } from '#history/history';
import type { Page as HistoryPage, PageQuery as HistoryQuery } from '#history/page';
import type { DailyTotal, StoredTransfer, TrailEntry } from '#history/read-books';
import type { PlayerRound } from '#history/read-rounds';
import type { Page } from '#protocol/admin';
import { RefusalError } from '#protocol/errors';
import { ID_PATTERN } from '#protocol/statements';
import { Store } from '#store/store';
import { AdminController } from './admin-controller.js';
import { TextField } from './field.js';
import { PageQuery, pageOf } from './paging.js';
import { existingPlayer } from './players.controller.js';
import { DAILY_TOTAL, PLAYER_ROUND, TRAIL_ENTRY, TRANSFER, pageSchema } from './replies.js';
import { AdminRoute } from './route.js';

const Day = (): PropertyDecorator =>
  TextField(/^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])$/, 'a day in UTC, as YYYY-MM-DD', {
    optional: true,
  });

class DailyQuery extends PageQuery {
  @Day() from?: string;
  @Day() to?: string;

  @TextField(ID_PATTERN, "a table's id", { optional: true })
  table?: string;
}

/** What the history database knows. */
@AdminController('admin')
export class ReportsController {
  constructor(
    private readonly store: Store,
    private readonly history: History,
  ) {}

  @AdminRoute('GET', 'trail', {
    action: 'reports.trail',
    role: 'read-only',
    summary: 'List admin changes and refusals, newest first',
    returns: pageSchema(TRAIL_ENTRY),
  })
  trail(@Query() query: PageQuery): Promise<Page<TrailEntry>> {
    return newestFirst(query, (page) => this.history.trail(page));
  }

  @AdminRoute('GET', 'reports/daily', {
    action: 'reports.daily',
    role: 'read-only',
    summary: 'Rounds, turnover and house result, by day and table. Both ends of the range count',
    returns: pageSchema(DAILY_TOTAL),
  })
  async daily(@Query() query: DailyQuery): Promise<Page<DailyTotal>> {
    const { from, to, table, after } = query;
    const totals = await this.history.dailyTotals({ from: after?.split(':')[0] ?? from, to, table });
    return pageOf(totals, (total) => `${total.day}:${total.table}`, query);
  }

  @AdminRoute('GET', 'players/:id/transfers', {
    action: 'players.transfers',
    role: 'read-only',
    summary: "List a player's deposits, withdrawals, buy-ins and cash-outs, newest first",
    returns: pageSchema(TRANSFER),
  })
  async transfers(@Param('id') id: string, @Query() query: PageQuery): Promise<Page<StoredTransfer>> {
    const { player } = await existingPlayer(this.store.players, id);
    return newestFirst(query, (page) => this.history.playerTransfers(player, page));
  }

  @AdminRoute('GET', 'players/:id/rounds', {
    action: 'players.rounds',
    role: 'read-only',
    summary: "List a player's finished rounds, newest first",
    returns: pageSchema(PLAYER_ROUND),
  })
  async rounds(@Param('id') id: string, @Query() query: PageQuery): Promise<Page<PlayerRound>> {
    const { player } = await existingPlayer(this.store.players, id);
    return newestFirst(query, (page) => this.history.playerRounds(player, page));
  }
}

async function newestFirst<Item>(
  { after, limit }: PageQuery,
  read: (page: HistoryQuery) => Promise<HistoryPage<Item>>,
): Promise<Page<Item>> {
  if (after !== undefined && !/^\d{1,15}$/.test(after)) {
    throw new RefusalError('input.invalid', 'after must be the `next` of the page before');
  }
  const { items, next } = await read({ before: after === undefined ? undefined : Number(after), limit });
  return { items, next: next === null ? null : String(next) };
}
