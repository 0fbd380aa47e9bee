import type { Trust } from '#audit/check-record';
import { keyHistoryIn } from '#audit/check-records';
import { parseChainInfo, QUICKNET, type BeaconChain } from '#dealer/beacon';
import { loadFastestVrf } from '#dealer/vrf-fastest';
import { parseSigningKey } from '#protocol/note';
import type { Note } from '#protocol/statements';
import { cannotRead } from '../../input-stream.js';
import { jsonObject } from '../../json-objects.js';
import { UsageError } from '../../outcome.js';

export interface TrustOptions {
  readonly key?: string;
  readonly keys?: string;
  readonly beaconChain?: string;
}

export function readPinnedKey(key: string | undefined): string | undefined {
  try {
    return key === undefined ? undefined : parseSigningKey(key);
  } catch (error) {
    throw new UsageError(`--key: ${(error as Error).message}`);
  }
}

/** Throws `UsageError` if the source is no key history. */
export async function readKeyHistory(source: string): Promise<Note[]> {
  return keyHistoryIn(await jsonObject(source), (reason) => cannotRead(source, reason));
}

export async function readBeaconChains(source: string | undefined): Promise<BeaconChain[]> {
  if (source === undefined) return [QUICKNET];
  const info = await jsonObject(source);
  try {
    return [QUICKNET, parseChainInfo(info)];
  } catch (error) {
    throw cannotRead(source, (error as Error).message);
  }
}

/** Adds the arithmetic that this record calls for, which is slow to load. Statements have one spelling. */
export async function equipFor(
  commitment: unknown,
  trust: Trust,
  chains: readonly BeaconChain[],
): Promise<Trust> {
  const says = (field: string): boolean => typeof commitment === 'string' && commitment.includes(field);
  let { vrf, checkBeacon } = trust;
  if (!vrf && says('"scheme":"vrf"')) vrf = await loadFastestVrf();
  if (!checkBeacon && says('"entropy":"beacon"')) {
    checkBeacon = (await import('#audit/trusted-beacons')).trustedBeacons(chains);
  }
  return { ...trust, vrf, checkBeacon };
}
