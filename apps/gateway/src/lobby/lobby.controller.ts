import { Controller, Get, Query } from '@nestjs/common';
import type { LobbyPage } from '#protocol/events';
import { FromDigits } from '../fields.js';
import { LobbyMessage } from '../sockets/messages.js';
import { Lobby } from './lobby.js';

class LobbyQuery extends LobbyMessage {
  @FromDigits()
  override limit?: number = undefined;
}

@Controller('api/tables')
export class LobbyController {
  constructor(private readonly lobby: Lobby) {}

  @Get()
  async page(@Query() query: LobbyQuery): Promise<LobbyPage> {
    await this.lobby.refresh();
    return this.lobby.page(query);
  }
}
