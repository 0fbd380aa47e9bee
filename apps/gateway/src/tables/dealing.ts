import { Injectable } from '@nestjs/common';
import { Store } from '#store/store';
import { dealNeeds, type DealNeeds } from '#table/deal';
import { Log } from '../log.js';
import { Beacons } from './beacons.js';
import { Cryptography } from './cryptography.js';

/**
 * Gathers the beacon and the proofs that a locked round waits for. The gateway that made it wait starts at
 * once; if that one dies, the round's deadline brings in another. Both would get the same inputs.
 */
@Injectable()
export class Dealing {
  private readonly underWay = new Set<string>();

  constructor(
    private readonly store: Store,
    private readonly beacons: Beacons,
    private readonly cryptography: Cryptography,
    private readonly log: Log,
  ) {
    store.tables.on('committed', ({ id }) => {
      this.begin(id);
    });
    store.sweeper.on('due', (table) => {
      store.tables.read(table).then(() => {
        this.begin(table);
      }, log.report);
    });
  }

  private begin(table: string): void {
    const state = this.store.tables.peek(table)?.state;
    const needs = state && dealNeeds(state);
    if (!needs || this.underWay.has(needs.commitmentHash)) return;
    this.underWay.add(needs.commitmentHash);
    void this.deal(table, needs)
      .catch(this.log.report)
      .finally(() => this.underWay.delete(needs.commitmentHash));
  }

  private async deal(table: string, { commitmentHash, beacon, vrf }: DealNeeds): Promise<void> {
    const secretKey = vrf && this.store.keyring.keys.secret(vrf.publicKey);
    const beaconSignature = beacon && (await this.beacons.signatureOf(beacon.chain, beacon.round));
    const proofs =
      vrf &&
      secretKey &&
      (await this.cryptography.prove({ secretKey, requests: vrf.requests(beaconSignature) }));
    await this.store.tables.submit(table, {
      type: 'deal',
      commitmentHash,
      inputs: { beaconSignature, proofs },
    });
  }
}
