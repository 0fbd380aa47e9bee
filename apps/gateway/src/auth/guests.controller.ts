import { Body, Controller, Post } from '@nestjs/common';
import { IsOptional } from 'class-validator';
import type { Identity } from '#store/players';
import { IsDisplayName } from '../fields.js';
import { SignIn } from './sign-in.js';

class GuestDto {
  @IsOptional()
  @IsDisplayName()
  name?: string;
}

@Controller('api/guests')
export class GuestsController {
  constructor(private readonly signIn: SignIn) {}

  @Post()
  create(@Body() body: GuestDto): Promise<Identity & { token: string }> {
    return this.signIn.createGuest((body as GuestDto | undefined)?.name?.trim() ?? 'Guest');
  }
}
