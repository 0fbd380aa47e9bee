import { Controller, Get, Header, Query, StreamableFile } from '@nestjs/common';
import { ApiOkResponse, ApiOperation, ApiProduces, ApiTags } from '../api-docs.js';
import { History } from '#history/history';
import { RefusalError } from '#protocol/errors';
import { proofAnswer, ProofAnswer } from './answers.js';
import { ConsistencyQuery, EntriesQuery, InclusionQuery } from './queries.js';

const JSON_LINES = 'application/x-ndjson';

@ApiTags('log')
@Controller('api/log')
export class LogController {
  constructor(private readonly history: History) {}

  @Get('checkpoint')
  @Header('Cache-Control', 'no-store')
  @ApiOperation({ summary: "The log's size and root, as a signed C2SP checkpoint" })
  @ApiProduces('text/plain')
  @ApiOkResponse({ type: String })
  async checkpoint(): Promise<StreamableFile> {
    const { checkpoint } = await this.history.checkpoint();
    return new StreamableFile(Buffer.from(checkpoint), { type: 'text/plain; charset=utf-8' });
  }

  @Get('entries')
  @ApiOperation({
    summary: 'A page of the log, an entry a line: a record, {"key": note} or {"restore": note}',
  })
  @ApiProduces(JSON_LINES)
  @ApiOkResponse({ type: String })
  async entries(@Query() { start, limit }: EntriesQuery): Promise<StreamableFile> {
    return new StreamableFile(await this.history.read('logPage', start, limit), { type: JSON_LINES });
  }

  @Get('inclusion')
  @ApiOperation({ summary: 'Proof that an entry is in the log of a given size' })
  @ApiOkResponse({ type: ProofAnswer })
  async inclusion(@Query() { index, size }: InclusionQuery): Promise<{ proof: string[] }> {
    if (index >= size) throw new RefusalError('input.invalid', 'index must be below size');
    return proofAnswer(await this.history.read('inclusionProof', index, size), size);
  }

  @Get('consistency')
  @ApiOperation({ summary: 'Proof that a later log extends an earlier one' })
  @ApiOkResponse({ type: ProofAnswer })
  async consistency(@Query() { from, to }: ConsistencyQuery): Promise<{ proof: string[] }> {
    if (from > to) throw new RefusalError('input.invalid', 'from must not be above to');
    return proofAnswer(await this.history.read('consistencyProof', from, to), to);
  }
}
