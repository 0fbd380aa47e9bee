import { Controller, Get, Header, Query, Req } from '@nestjs/common';
import { ApiBearerAuth, ApiOkResponse, ApiOperation, ApiTags } from '../api-docs.js';
import type { Request } from 'express';
import { History } from '#history/history';
import type { StoredTransfer } from '#history/read-books';
import type { PlayerRound } from '#history/read-rounds';
import { SignIn } from '../auth/sign-in.js';
import { OwnRoundsAnswer, TransfersAnswer, type Listed } from './answers.js';
import { PageParameters } from './queries.js';

@ApiTags('history')
@ApiBearerAuth('player')
@Controller('api/me')
export class OwnHistoryController {
  constructor(
    private readonly history: History,
    private readonly signIn: SignIn,
  ) {}

  @Get('rounds')
  @Header('Cache-Control', 'no-store')
  @ApiOperation({ summary: "The player's finished rounds, newest first" })
  @ApiOkResponse({ type: OwnRoundsAnswer })
  async rounds(
    @Req() request: Request,
    @Query() page: PageParameters,
  ): Promise<Listed<'rounds', PlayerRound>> {
    const { player } = await this.signIn.identifyBearer(request.headers.authorization);
    const { items, next } = await this.history.playerRounds(player, page);
    return { rounds: items, next };
  }

  @Get('transfers')
  @Header('Cache-Control', 'no-store')
  @ApiOperation({ summary: "The player's transfers, newest first" })
  @ApiOkResponse({ type: TransfersAnswer })
  async transfers(
    @Req() request: Request,
    @Query() page: PageParameters,
  ): Promise<Listed<'transfers', StoredTransfer>> {
    const { player } = await this.signIn.identifyBearer(request.headers.authorization);
    const { items, next } = await this.history.playerTransfers(player, page);
    return { transfers: items, next };
  }
}
