import { Injectable } from '@nestjs/common';
import { expireGuests } from '#store/guest-expiry';
import { Store } from '#store/store';
import { LimitSettings } from './limit-settings.js';

const PAUSE_MS = 5_000;

/** Removes abandoned guests. */
@Injectable()
export class GuestExpiry {
  constructor(store: Store, limits: LimitSettings) {
    store.every(PAUSE_MS, () => expireGuests(store.link, Date.now() - limits.guestIdleMs));
  }
}
