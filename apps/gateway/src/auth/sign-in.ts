import { Injectable } from '@nestjs/common';
import { RefusalError } from '#protocol/errors';
import type { Identity } from '#store/players';
import { Store } from '#store/store';
import { Settings } from '../settings.js';

/** Tells who a player's token belongs to. Every method throws `RefusalError`. */
@Injectable()
export class SignIn {
  constructor(
    private readonly store: Store,
    private readonly settings: Settings,
  ) {}

  createGuest(name: string): Promise<Identity & { token: string }> {
    return this.store.players.createGuest(name, this.settings.guestChips);
  }

  async identify(token: unknown): Promise<Identity> {
    if (typeof token !== 'string') throw new RefusalError('auth.invalid');
    return this.store.players.identifyGuest(token.trim());
  }

  /** For an HTTP request's Authorization header. */
  async identifyBearer(header: string | undefined): Promise<Identity> {
    if (header === undefined) throw new RefusalError('auth.required');
    return this.identify(/^Bearer (.+)$/i.exec(header)?.[1]);
  }
}
