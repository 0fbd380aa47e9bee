import { Module } from '@nestjs/common';
import { SocketsModule } from '../sockets/sockets.module.js';
import { TablesModule } from '../tables/tables.module.js';
import { LobbyFeed } from './lobby-feed.js';
import { LobbyController } from './lobby.controller.js';
import { Lobby } from './lobby.js';
import { Returns } from './returns.js';

@Module({
  imports: [SocketsModule, TablesModule],
  controllers: [LobbyController],
  providers: [Lobby, LobbyFeed, Returns],
  exports: [Returns],
})
export class LobbyModule {}
