import { checkRecords, type RecordsCheck } from '#audit/check-records';
import { cannotRead } from '../../input-stream.js';
import { jsonObjects } from '../../json-objects.js';
import {
  equipFor,
  readBeaconChains,
  readKeyHistory,
  readPinnedKey,
  type TrustOptions,
} from './round-trust.js';
import { flagOf } from './working.js';

export async function checkRounds(source: string, options: TrustOptions): Promise<RecordsCheck> {
  const pinnedKey = readPinnedKey(options.key);
  const chains = await readBeaconChains(options.beaconChain);
  return checkRecords(jsonObjects(source), {
    pinnedKey,
    keyHistory: options.keys === undefined ? undefined : await readKeyHistory(options.keys),
    equip: (commitment, trust) => equipFor(commitment, trust, chains),
    cannotRead: (reason) => cannotRead(source, reason),
    name: flagOf,
  });
}
