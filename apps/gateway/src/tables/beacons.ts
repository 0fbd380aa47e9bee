import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { download } from '#client/download';
import { beaconDueMs, type BeaconChain } from '#dealer/beacon';
import { Log } from '../log.js';
import { Settings } from '../settings.js';
import { Cryptography } from './cryptography.js';

const RELAY_LIMITS = { timeoutMs: 2_000, maxBytes: 4_096 };
const FIRST_RETRY_MS = 200;
const MAX_RETRY_MS = 2_000;
const REMEMBERED_BEACONS = 16;

/** Fetches drand beacons, and only when a locked round names one. Relays are not trusted. */
@Injectable()
export class Beacons implements OnModuleDestroy {
  private readonly fetched = new Map<string, Promise<string>>();
  private readonly stopping = new AbortController();
  private relays: readonly string[];

  constructor(
    private readonly settings: Settings,
    private readonly cryptography: Cryptography,
    private readonly log: Log,
  ) {
    this.relays = settings.beaconRelays;
  }

  /** The round's checked signature. Waits for as long as it takes: there is no fallback. */
  signatureOf(chainHash: string, round: number): Promise<string> {
    const path = `${chainHash}/public/${round}`;
    let signature = this.fetched.get(path);
    if (!signature) {
      const chain = this.settings.beaconChains.find(({ hash }) => hash === chainHash);
      if (!chain)
        return Promise.reject(new Error(`This gateway is not set up for the beacon chain ${chainHash}`));
      this.fetched.set(path, (signature = this.waitFor(chain, round, path)));
      for (const old of [...this.fetched.keys()].slice(0, -REMEMBERED_BEACONS)) this.fetched.delete(old);
    }
    return signature;
  }

  onModuleDestroy(): void {
    this.stopping.abort();
  }

  private async waitFor(chain: BeaconChain, round: number, path: string): Promise<string> {
    const { signal } = this.stopping;
    await sleep(Math.max(0, beaconDueMs(chain, round) - Date.now()), undefined, { signal });
    for (let pauseMs = FIRST_RETRY_MS; ; pauseMs = Math.min(2 * pauseMs, MAX_RETRY_MS)) {
      for (const relay of this.relays) {
        try {
          const signature = await this.ask(`${relay}/${path}`, chain, round);
          this.relays = [relay, ...this.relays.filter((other) => other !== relay)];
          return signature;
        } catch (cause) {
          // A relay is often a moment late, which is not worth a line in the log.
          if (pauseMs === MAX_RETRY_MS) this.log.report(new Error(`No beacon from ${relay}`, { cause }));
        }
      }
      await sleep(pauseMs, undefined, { signal });
    }
  }

  private async ask(url: string, chain: BeaconChain, round: number): Promise<string> {
    const { ok, status, text } = await download(url, RELAY_LIMITS, { redirect: 'error' });
    if (!ok) throw new Error(`it answered ${status}`);
    const signature = String((JSON.parse(text) as { signature?: unknown }).signature).toLowerCase();
    if (await this.cryptography.isGenuine({ chain, round, signature })) return signature;
    throw new Error("its signature is not the chain's");
  }
}
