import { Injectable } from '@nestjs/common';
import { Store } from '#store/store';

@Injectable()
export class Readiness {
  isDraining = false;

  constructor(private readonly store: Store) {}

  /** Why this gateway should get no new clients, if it should not. */
  get problem(): string | undefined {
    if (this.isDraining) return 'The gateway is shutting down.';
    if (this.store.keyring.isLockedOut) return 'This gateway lacks the current master key.';
    return this.store.sweeper.isReachable
      ? undefined
      : 'Redis is not answering, or is not safe to use. The log says why.';
  }
}
