import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { Piscina } from 'piscina';
import type { TableConfig } from '#protocol/table-view';
import { Log } from '../log.js';

interface Analysis {
  found: number | null;
  readonly done: Promise<void>;
}

/** Each set of rules' return to player, worked out once, in a thread of its own. */
@Injectable()
export class Returns implements OnModuleDestroy {
  private readonly byRules = new Map<string, Analysis>();
  private isClosing = false;
  private readonly pool = new Piscina({
    filename: new URL('returns.worker.js', import.meta.url).href,
    minThreads: 0,
    maxThreads: 1,
    idleTimeout: 1_000,
  });

  constructor(private readonly log: Log) {}

  /** Null until it is known. */
  of(config: TableConfig): number | null {
    return this.analysisOf(config).found;
  }

  /** Afterwards `of` has the answer, unless working it out failed. */
  waitFor(config: TableConfig): Promise<void> {
    return this.analysisOf(config).done;
  }

  async onModuleDestroy(): Promise<void> {
    this.isClosing = true;
    await this.pool.destroy();
  }

  private analysisOf({ game, rules }: TableConfig): Analysis {
    const key = JSON.stringify([game, rules]);
    const known = this.byRules.get(key);
    if (known) return known;
    const analysis: Analysis = {
      found: null,
      done: this.pool.run({ game, rules }).then(
        (found: number) => {
          analysis.found = found;
        },
        (error: unknown) => {
          if (!this.isClosing) this.log.report(error);
        },
      ),
    };
    this.byRules.set(key, analysis);
    return analysis;
  }
}
