import { Module } from '@nestjs/common';
import { SocketsModule } from '../sockets/sockets.module.js';
import { HealthController } from './health.controller.js';
import { OutageNotices } from './outage-notices.js';
import { Readiness } from './readiness.js';

@Module({
  imports: [SocketsModule],
  controllers: [HealthController],
  providers: [Readiness, OutageNotices],
  exports: [Readiness],
})
export class HealthModule {}
