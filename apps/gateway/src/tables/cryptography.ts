import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { Piscina } from 'piscina';
import type { BeaconTask, ProofTask } from './cryptography.worker.js';

/** VRF proofs and BLS signatures take up to milliseconds each, so they are kept off the event loop. */
@Injectable()
export class Cryptography implements OnModuleDestroy {
  private readonly pool = new Piscina({
    filename: new URL('cryptography.worker.js', import.meta.url).href,
    minThreads: 0,
    maxThreads: 2,
    idleTimeout: 600_000,
    recordTiming: false,
  });

  prove(task: ProofTask): Promise<string[]> {
    return this.pool.run(task, { name: 'prove' }) as Promise<string[]>;
  }

  isGenuine(task: BeaconTask): Promise<boolean> {
    return this.pool.run(task, { name: 'isGenuine' }) as Promise<boolean>;
  }

  async onModuleDestroy(): Promise<void> {
    await this.pool.close();
  }
}
