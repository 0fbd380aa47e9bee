import { Module, type OnApplicationShutdown } from '@nestjs/common';
import { History } from '#history/history';
import { Store } from '#store/store';
import { AuthModule } from '../auth/auth.module.js';
import { Log } from '../log.js';
import { databasePlace, Settings } from '../settings.js';
import { LogController } from './log.controller.js';
import { OwnHistoryController } from './own-history.controller.js';
import { RoundsController } from './rounds.controller.js';

@Module({
  imports: [AuthModule],
  controllers: [RoundsController, OwnHistoryController, LogController],
  providers: [
    {
      provide: History,
      inject: [Store, Settings, Log],
      useFactory: (store: Store, settings: Settings, log: Log) =>
        History.open(store, {
          place: databasePlace(settings),
          report: log.report,
          seemsEmpty: () => store.sweeper.backlog === 0,
        }),
    },
  ],
  exports: [History],
})
export class HistoryModule implements OnApplicationShutdown {
  constructor(private readonly history: History) {}

  onApplicationShutdown(): Promise<void> {
    return this.history.close();
  }
}
