import { Module } from '@nestjs/common';
import { SocketsModule } from '../sockets/sockets.module.js';
import { Metrics } from './metrics.js';

@Module({ imports: [SocketsModule], providers: [Metrics], exports: [Metrics] })
export class MetricsModule {}
