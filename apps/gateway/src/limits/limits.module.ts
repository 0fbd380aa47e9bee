import { Module } from '@nestjs/common';
import { Door } from './door.js';
import { GuestExpiry } from './guest-expiry.js';
import { LimitSettings } from './limit-settings.js';
import { Visitors } from './visitors.js';

const providers = [LimitSettings, Visitors, Door, GuestExpiry];

@Module({ providers, exports: providers })
export class LimitsModule {}
