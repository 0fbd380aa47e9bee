import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import type { BeaconChain } from '#dealer/beacon';
import { loadFastestVrf } from '#dealer/vrf-fastest';

export interface ProofTask {
  readonly secretKey: Uint8Array;
  readonly requests: readonly string[];
}

export interface BeaconTask {
  readonly chain: BeaconChain;
  readonly round: number;
  readonly signature: string;
}

const vrf = await loadFastestVrf();

export function prove({ secretKey, requests }: ProofTask): string[] {
  return requests.map((request) => bytesToHex(vrf.prove(secretKey, utf8ToBytes(request))));
}

export async function isGenuine({ chain, round, signature }: BeaconTask): Promise<boolean> {
  const { verifyBeacon } = await import('#dealer/beacon-signature');
  return verifyBeacon(chain, round, signature);
}
