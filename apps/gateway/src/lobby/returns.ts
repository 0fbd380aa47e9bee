import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { Piscina } from 'piscina';
import type { TableConfig } from '#protocol/table-view';
import { Log } from '../log.js';

/** Each set of rules' return to player, worked out once, in a thread of its own. */
@Injectable()
export class Returns implements OnModuleDestroy {
  private readonly byRules = new Map<string, number | null>();
  private isClosing = false;
  private readonly pool = new Piscina({
    filename: new URL('returns.worker.js', import.meta.url).href,
    minThreads: 0,
    maxThreads: 1,
    idleTimeout: 1_000,
  });

  constructor(private readonly log: Log) {}

  /** Null until it is known. */
  of({ game, rules }: TableConfig): number | null {
    const key = JSON.stringify([game, rules]);
    if (!this.byRules.has(key)) {
      this.byRules.set(key, null);
      this.pool.run({ game, rules }).then(
        (found: number) => {
          this.byRules.set(key, found);
        },
        (error: unknown) => {
          if (!this.isClosing) this.log.report(error);
        },
      );
    }
    return this.byRules.get(key) ?? null;
  }

  async onModuleDestroy(): Promise<void> {
    this.isClosing = true;
    await this.pool.destroy();
  }
}
