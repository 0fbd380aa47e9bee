import { Module } from '@nestjs/common';
import { GuestsController } from './guests.controller.js';
import { SignIn } from './sign-in.js';

@Module({ controllers: [GuestsController], providers: [SignIn], exports: [SignIn] })
export class AuthModule {}
