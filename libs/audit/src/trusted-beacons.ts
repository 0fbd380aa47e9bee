import { QUICKNET, type BeaconChain } from '#dealer/beacon';
import { verifyBeacon } from '#dealer/beacon-signature';
import type { BeaconCheck } from './check-record.js';

/** A record only names its chain. The key comes from here, or a house could sign beacons for itself. */
export function trustedBeacons(chains: readonly BeaconChain[] = [QUICKNET]): BeaconCheck {
  return (chainHash, round, signatureHex) => {
    const chain = chains.find(({ hash }) => hash === chainHash);
    if (!chain) return `the beacon chain ${chainHash} is not a trusted one`;
    if (verifyBeacon(chain, round, signatureHex)) return undefined;
    return `the beacon is not the chain's signature for its round ${round}`;
  };
}
