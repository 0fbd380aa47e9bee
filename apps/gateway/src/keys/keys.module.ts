import { Module } from '@nestjs/common';
import { SocketsModule } from '../sockets/sockets.module.js';
import { KeysController } from './keys.controller.js';

@Module({ imports: [SocketsModule], controllers: [KeysController] })
export class KeysModule {}
