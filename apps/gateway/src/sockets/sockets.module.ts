import { Module } from '@nestjs/common';
import { AuthModule } from '../auth/auth.module.js';
import { LimitsModule } from '../limits/limits.module.js';
import { CommandRouter } from './command-router.js';
import { Connections } from './connections.js';
import { Delivery } from './delivery.js';

const providers = [CommandRouter, Connections, Delivery];

@Module({ imports: [AuthModule, LimitsModule], providers, exports: providers })
export class SocketsModule {}
