import { Module, type DynamicModule } from '@nestjs/common';
import { Store } from '#store/store';
import { AdminModule } from './admin/admin.module.js';
import { AuthModule } from './auth/auth.module.js';
import { HealthModule } from './health/health.module.js';
import { HistoryModule } from './history/history.module.js';
import { KeysModule } from './keys/keys.module.js';
import { LobbyModule } from './lobby/lobby.module.js';
import { Log } from './log.js';
import { PageModule } from './page/page.module.js';
import { Settings } from './settings.js';
import { SocketsModule } from './sockets/sockets.module.js';
import { TablesModule } from './tables/tables.module.js';

@Module({
  imports: [
    AuthModule,
    SocketsModule,
    TablesModule,
    LobbyModule,
    KeysModule,
    HistoryModule,
    AdminModule,
    HealthModule,
    PageModule,
  ],
})
export class GatewayModule {
  /** Any provider may ask for `Settings`, `Log` or `Store`. */
  static around({ settings, log, store }: { settings: Settings; log: Log; store: Store }): DynamicModule {
    return {
      module: GatewayModule,
      global: true,
      providers: [
        { provide: Settings, useValue: settings },
        { provide: Log, useValue: log },
        { provide: Store, useValue: store },
      ],
      exports: [Settings, Log, Store],
    };
  }
}
