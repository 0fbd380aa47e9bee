import { Controller, Get } from '@nestjs/common';
import { RefusalError } from '#protocol/errors';
import { Readiness } from './readiness.js';

@Controller('health')
export class HealthController {
  constructor(private readonly readiness: Readiness) {}

  @Get('live')
  live(): { ok: true } {
    return { ok: true };
  }

  @Get('ready')
  ready(): { ok: true } {
    const { problem } = this.readiness;
    if (problem !== undefined) throw new RefusalError('service.unavailable', problem);
    return { ok: true };
  }
}
