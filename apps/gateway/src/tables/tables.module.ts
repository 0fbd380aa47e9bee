import { Module } from '@nestjs/common';
import { AuthModule } from '../auth/auth.module.js';
import { LimitsModule } from '../limits/limits.module.js';
import { SocketsModule } from '../sockets/sockets.module.js';
import { Audiences } from './audiences.js';
import { Beacons } from './beacons.js';
import { ChainCheck } from './chain-check.js';
import { CopyUpkeep } from './copy-upkeep.js';
import { Cryptography } from './cryptography.js';
import { Dealing } from './dealing.js';
import { FirstTables } from './first-tables.js';
import { Seating } from './seating.js';
import { TableRoutes } from './table-routes.js';

@Module({
  imports: [AuthModule, LimitsModule, SocketsModule],
  providers: [
    Audiences,
    Beacons,
    ChainCheck,
    CopyUpkeep,
    Cryptography,
    Dealing,
    FirstTables,
    Seating,
    TableRoutes,
  ],
  exports: [Audiences],
})
export class TablesModule {}
