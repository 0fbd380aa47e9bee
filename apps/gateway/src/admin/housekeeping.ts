import { join } from 'node:path';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { AdminTokens } from '#store/admin-tokens';
import { ensureOwnerToken } from '#store/first-token';
import { KeyRotation } from '#store/key-rotation';
import { Store } from '#store/store';
import { evictSuspended } from '#store/suspensions';
import { Trail } from '#store/trail';
import { Log } from '../log.js';
import { Settings } from '../settings.js';

const PAUSE_MS = 2_000;
const KEYS_PAUSE_MS = 1_000;
const TRAIL_PAUSE_MS = 10_000;

/** Runs the key schedule, and finishes whatever an admin action left half done when its gateway died. */
@Injectable()
export class Housekeeping implements OnModuleInit, OnModuleDestroy {
  constructor(
    private readonly store: Store,
    private readonly rotation: KeyRotation,
    private readonly tokens: AdminTokens,
    private readonly trail: Trail,
    private readonly settings: Settings,
    private readonly log: Log,
  ) {}

  async onModuleInit(): Promise<void> {
    const { store, rotation, trail } = this;
    const path = join(this.settings.dataDir, 'admin-token');
    const [made] = await Promise.all([ensureOwnerToken(this.tokens, path), rotation.masters.tend()]);
    if (made !== undefined) {
      await trail.record({ actor: '(start-up)', action: 'tokens.create', target: made }, 'ok');
      this.log.write.debug({ path }, 'an owner token was written');
    }
    store.every(PAUSE_MS, () => rotation.masters.tend());
    store.every(KEYS_PAUSE_MS, () => this.tendKeys());
    store.every(PAUSE_MS, () => evictSuspended(store));
    store.every(TRAIL_PAUSE_MS, () => trail.tend());
  }

  async onModuleDestroy(): Promise<void> {
    await Promise.all([this.rotation.masters.leave(), this.trail.flush()]).catch(this.log.report);
  }

  private async tendKeys(): Promise<void> {
    for (const { type, id } of await this.rotation.rotateDue()) {
      await this.trail.record(
        { actor: '(schedule)', action: 'keys.rotate', target: type, details: { id } },
        'ok',
      );
    }
    await this.rotation.settle();
  }
}
