import { Controller, Get, Param, Query } from '@nestjs/common';
import { ApiNotFoundResponse, ApiOkResponse, ApiOperation, ApiTags } from '../api-docs.js';
import { History } from '#history/history';
import type { StoredRound } from '#history/read-rounds';
import type { Note, RoundRecord } from '#protocol/statements';
import { Store } from '#store/store';
import { proofAnswer, RecordAnswer, RoundProofAnswer, TableRoundsAnswer, type Listed } from './answers.js';
import { PageParameters, RoundPath, TablePath } from './queries.js';

@ApiTags('history')
@Controller('api/tables/:table/rounds')
export class RoundsController {
  constructor(
    private readonly history: History,
    private readonly store: Store,
  ) {}

  @Get()
  @ApiOperation({ summary: "A table's finished rounds, newest first" })
  @ApiOkResponse({ type: TableRoundsAnswer })
  @ApiNotFoundResponse({ description: 'table.not-found' })
  async list(
    @Param() { table }: TablePath,
    @Query() page: PageParameters,
  ): Promise<Listed<'rounds', StoredRound>> {
    const { items, next } = await this.history.tableRounds(table, page);
    // Tells a table that has not played yet from a mistyped one.
    if (items.length === 0 && page.before === undefined) await this.store.tables.read(table);
    return { rounds: items, next };
  }

  @Get(':round')
  @ApiOperation({ summary: "A round's signed record" })
  @ApiOkResponse({ type: RecordAnswer })
  @ApiNotFoundResponse({ description: 'round.not-found' })
  async record(@Param() { table, round }: RoundPath): Promise<RoundRecord> {
    return (await this.history.round(table, round)).record;
  }

  @Get(':round/proof')
  @ApiOperation({ summary: 'Proof that the round is in the log, with the latest checkpoint' })
  @ApiOkResponse({ type: RoundProofAnswer })
  @ApiNotFoundResponse({ description: 'round.not-found' })
  async proof(
    @Param() { table, round }: RoundPath,
  ): Promise<{ index: number; checkpoint: Note; proof: string[] }> {
    const { index } = await this.history.round(table, round);
    const { checkpoint, size } = await this.history.checkpoint();
    return {
      index,
      checkpoint,
      ...proofAnswer(await this.history.read('inclusionProof', index, size), size),
    };
  }
}
