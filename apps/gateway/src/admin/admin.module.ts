import { Module } from '@nestjs/common';
import { AdminTokens } from '#store/admin-tokens';
import { KeyRotation } from '#store/key-rotation';
import { Store } from '#store/store';
import { Trail } from '#store/trail';
import { AuthModule } from '../auth/auth.module.js';
import { HistoryModule } from '../history/history.module.js';
import { LobbyModule } from '../lobby/lobby.module.js';
import { MetricsModule } from '../metrics/metrics.module.js';
import { Settings } from '../settings.js';
import { Housekeeping } from './housekeeping.js';
import { KeysController } from './keys.controller.js';
import { MetricsController } from './metrics.controller.js';
import { MoneyController } from './money.controller.js';
import { OpenApiController } from './openapi.controller.js';
import { PlayersController } from './players.controller.js';
import { ReportsController } from './reports.controller.js';
import { TablesController } from './tables.controller.js';
import { TokensController } from './tokens.controller.js';

@Module({
  imports: [AuthModule, HistoryModule, LobbyModule, MetricsModule],
  controllers: [
    KeysController,
    TablesController,
    PlayersController,
    MoneyController,
    TokensController,
    ReportsController,
    MetricsController,
    OpenApiController,
  ],
  providers: [
    Housekeeping,
    { provide: KeyRotation, inject: [Store], useFactory: (store: Store) => new KeyRotation(store) },
    { provide: AdminTokens, inject: [Store], useFactory: ({ link }: Store) => new AdminTokens(link) },
    {
      provide: Trail,
      inject: [Store, Settings],
      useFactory: ({ link }: Store, { maxBacklog }: Settings) => new Trail(link, maxBacklog),
    },
  ],
})
export class AdminModule {}
