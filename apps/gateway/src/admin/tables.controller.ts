import { Body, Param, Query } from '@nestjs/common';
import type { AdminTable, AdminTableDetail, Page } from '#protocol/admin';
import { RefusalError } from '#protocol/errors';
import { ID_PATTERN } from '#protocol/statements';
import type { TableStatus, TableView } from '#protocol/table-view';
import { Store } from '#store/store';
import { summarise, type TableSummary } from '#store/summaries';
import { alignCopies } from '#store/table-copies';
import type { Request } from '#store/table-queue';
import type { TableState } from '#table/state';
import { SignIn } from '../auth/sign-in.js';
import { Returns } from '../lobby/returns.js';
import { Settings } from '../settings.js';
import { missingChain } from '../tables/chain-check.js';
import { beaconOf, type Beacon } from '../tables/usual-table.js';
import { AdminController } from './admin-controller.js';
import { PageQuery, pageOf } from './paging.js';
import { TABLE, TABLE_DETAIL, pageSchema } from './replies.js';
import { AdminRoute, type Route } from './route.js';
import { changedConfig, createdConfig, NewTable, TableChange } from './table-settings.js';

const change = (verb: string, summary: string): Route => ({
  action: `tables.${verb}`,
  role: 'owner',
  summary,
  returns: TABLE_DETAIL,
});

@AdminController('admin/tables')
export class TablesController {
  private readonly beacon: Beacon;

  constructor(
    private readonly store: Store,
    private readonly settings: Settings,
    private readonly returns: Returns,
    signIn: SignIn,
  ) {
    this.beacon = beaconOf(settings, signIn);
  }

  @AdminRoute('GET', '', {
    action: 'tables.list',
    role: 'read-only',
    summary: "List the tables, closed ones and quick join's copies included",
    returns: pageSchema(TABLE),
  })
  async list(@Query() query: PageQuery): Promise<Page<AdminTable>> {
    await this.store.summaries.refresh();
    const sorted = [...this.store.summaries.byId.values()].sort((a, b) => (a.id < b.id ? -1 : 1));
    const { items, next } = pageOf(sorted, ({ id }) => id, query);
    return { items: items.map((summary) => this.describe(summary)), next };
  }

  @AdminRoute('GET', ':id', {
    action: 'tables.show',
    role: 'read-only',
    summary: 'Show a table',
    returns: TABLE_DETAIL,
  })
  async show(@Param('id') id: string): Promise<AdminTableDetail> {
    const state = await this.read(id);
    const { config, nextConfig } = state.view;
    await Promise.all([this.returns.waitFor(config), nextConfig && this.returns.waitFor(nextConfig)]);
    const players = state.view.seats.map(({ seat, player, stack }) => ({ seat, player, stack }));
    return { ...this.describe(summarise(state)), players };
  }

  @AdminRoute('POST', '', change('create', 'Open a table. Only id and game are required'))
  create(@Body() table: NewTable): Promise<AdminTableDetail> {
    return this.submit(table.id, {
      type: 'create',
      kind: table.id,
      config: createdConfig(table, this.beacon),
    });
  }

  @AdminRoute('PATCH', ':id', change('change', 'Change a table and its copies, from the next commitment on'))
  async change(@Param('id') id: string, @Body() changes: TableChange): Promise<AdminTableDetail> {
    for (;;) {
      const { config, nextConfig } = await this.original(id);
      const replaces = nextConfig ?? config;
      try {
        return await this.submit(id, {
          type: 'change',
          replaces,
          config: changedConfig(replaces, changes, this.beacon),
        });
      } catch (error) {
        // Another change came first, so this one goes on top of it.
        if (!(error instanceof RefusalError && error.code === 'command.conflict')) throw error;
      }
    }
  }

  @AdminRoute(
    'POST',
    ':id/pause',
    change('pause', 'Let the round finish and start no more. Players keep their seats'),
  )
  pause(@Param('id') id: string): Promise<AdminTableDetail> {
    return this.setStatus(id, 'paused');
  }

  @AdminRoute('POST', ':id/resume', change('resume', 'Open a paused or closed table'))
  resume(@Param('id') id: string): Promise<AdminTableDetail> {
    return this.setStatus(id, 'open');
  }

  @AdminRoute('POST', ':id/close', change('close', 'Let the round finish, then return every stack'))
  close(@Param('id') id: string): Promise<AdminTableDetail> {
    return this.setStatus(id, 'closed');
  }

  private async setStatus(id: string, status: TableStatus): Promise<AdminTableDetail> {
    const { config, nextConfig } = status === 'closed' ? (await this.read(id)).view : await this.original(id);
    const problem = status !== 'closed' && missingChain(this.settings, id, nextConfig ?? config);
    if (problem) throw new RefusalError('input.invalid', `${problem}; change its chain or its entropy first`);
    return this.submit(id, { type: 'set-status', status });
  }

  private async read(id: string): Promise<TableState> {
    if (!ID_PATTERN.test(id)) throw new RefusalError('table.not-found');
    return (await this.store.tables.read(id)).state;
  }

  private async original(id: string): Promise<TableView> {
    const { view: table } = await this.read(id);
    if (table.kind === id) return table;
    throw new RefusalError(
      'table.is-copy',
      `This table is a copy of ${table.kind} and follows it. Change that one.`,
    );
  }

  private async submit(id: string, request: Request): Promise<AdminTableDetail> {
    const reply = await this.store.tables.submit(id, request);
    if (!reply.ok) throw new RefusalError(reply.code, reply.message);
    await this.store.summaries.refresh();
    await alignCopies(this.store);
    await this.store.transfers.settled();
    return this.show(id);
  }

  private describe({ id, kind, status, config, nextConfig, seated, totals }: TableSummary): AdminTable {
    const returnToPlayer = this.returns.of(config);
    const nextReturnToPlayer = nextConfig && this.returns.of(nextConfig);
    return { id, kind, status, config, nextConfig, seated, ...totals, returnToPlayer, nextReturnToPlayer };
  }
}
