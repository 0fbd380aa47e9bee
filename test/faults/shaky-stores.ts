import { setTimeout as sleep } from 'node:timers/promises';
import { StoreUnavailableError, type Link } from '#store/link';
import type { Script } from '#store/script';
import { Store, type StoreOptions } from '#store/store';
import type { Dice } from './dice.js';

const MAX_DELAY_MS = 40;
const MAX_REPEAT_DELAY_MS = 400;

/** How many script calls in a thousand meet each fault. */
const PER_THOUSAND = { 'request lost': 30, 'reply lost': 40, repeat: 40, delay: 60, crash: 3 };

type Fault = keyof typeof PER_THOUSAND;

const LOTS = Object.entries(PER_THOUSAND).flatMap(([fault, count]) =>
  Array<Fault>(count).fill(fault as Fault),
);

export interface ShakyOptions {
  readonly dice: Dice;
  readonly store: StoreOptions;
  /** Called for each store that starts, also after a crash. */
  readonly prepare: (store: Store) => Promise<void>;
  readonly rewrite: (script: Script) => Script;
}

/** The stores of several gateways, each with a link to Redis that loses, repeats and delays calls, and crashes. */
export class ShakyStores {
  readonly running: Store[] = [];
  readonly faults = new Map<Fault, number>();
  isShaking = false;
  private readonly leftovers: Promise<unknown>[] = [];

  constructor(private readonly options: ShakyOptions) {}

  async add(index = this.running.length): Promise<void> {
    const store = await Store.open(this.options.store);
    await this.options.prepare(store);
    this.shake(store, index);
    this.running[index] = store;
  }

  async calm(): Promise<void> {
    this.isShaking = false;
    while (this.leftovers.length > 0) await Promise.allSettled(this.leftovers.splice(0));
  }

  async close(): Promise<void> {
    await this.calm();
    await Promise.all(this.running.map((store) => store.close()));
  }

  private shake(store: Store, index: number): void {
    const { dice, rewrite } = this.options;
    const run = store.link.run.bind(store.link);
    let hasCrashed = false;
    const lose = () => Promise.reject(new StoreUnavailableError('lost on the way'));

    store.link.run = (async (script, shard, describe) => {
      const send = () => (hasCrashed ? lose() : run(rewrite(script), shard, describe));
      const fault = this.isShaking && !hasCrashed ? LOTS[dice.below(1000)] : undefined;
      if (fault) this.faults.set(fault, (this.faults.get(fault) ?? 0) + 1);
      switch (fault) {
        case undefined:
          return send();
        case 'request lost':
          return lose();
        case 'reply lost':
          return send().then(lose);
        case 'repeat':
          this.leftovers.push(sleep(dice.below(MAX_REPEAT_DELAY_MS)).then(send).catch(String));
          return send();
        case 'delay':
          await sleep(dice.below(MAX_DELAY_MS));
          return send().finally(() => sleep(dice.below(MAX_DELAY_MS)));
        case 'crash': {
          const last = dice.chance(50) ? send().catch(String) : Promise.resolve();
          hasCrashed = true;
          this.leftovers.push(last.then(() => store.close()).then(() => this.add(index)));
          return lose();
        }
      }
    }) as Link['run'];
  }
}
