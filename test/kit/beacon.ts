import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { bls12_381 } from '@noble/curves/bls12-381.js';
import { numberToBytesBE } from '@noble/curves/utils.js';
import { sha256, sha256Hex } from '#primitives';
import { BEACON_SCHEME, beaconDueMs, beaconRandomness, chainHash, type BeaconChain } from '#dealer/beacon';
import { scratchDirectory } from './child.js';

const { shortSignatures } = bls12_381;
const DOMAIN = 'BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_';
const CHAIN_KEY = new Uint8Array(32).fill(7);
const FORGER_KEY = new Uint8Array(32).fill(8);

export function signBeacon(round: number, key: Uint8Array = CHAIN_KEY): string {
  const message = shortSignatures.hash(sha256(numberToBytesBE(round, 8)), DOMAIN);
  return shortSignatures.sign(message, key).toHex(true);
}

export const forgeBeacon = (round: number): string => signBeacon(round, FORGER_KEY);

/** `stale` answers with the round before, `silent` never answers, and `endless` never stops answering. */
export type RelayMood = 'honest' | 'down' | 'forging' | 'stale' | 'silent' | 'endless';

export interface TestBeacon {
  readonly chain: BeaconChain;
  /** The chain's `/info`, saved. */
  readonly chainFile: string;
  /** Settings for a service that uses this chain and these relays alone. */
  readonly env: NodeJS.ProcessEnv;
  /** One for each relay, in the order that the service is given them. Change them at any time. */
  readonly moods: RelayMood[];
  readonly requests: { relay: number; round: number }[];
  stop(): Promise<void>;
}

/** A drand chain with a period of one second, behind drand's HTTP API on loopback. */
export async function startBeacon(moods: RelayMood[] = ['honest']): Promise<TestBeacon> {
  const groupHash = sha256Hex('group');
  const terms = {
    publicKey: shortSignatures.getPublicKey(CHAIN_KEY).toHex(true),
    periodSeconds: 1,
    genesisSeconds: Math.floor(Date.now() / 1000) - 1000,
  };
  const chain = { ...terms, hash: chainHash(terms, groupHash, 'local') };
  const info = JSON.stringify({
    public_key: chain.publicKey,
    period: chain.periodSeconds,
    genesis_time: chain.genesisSeconds,
    hash: chain.hash,
    groupHash,
    schemeID: BEACON_SCHEME,
    metadata: { beaconID: 'local' },
  });
  const chainFile = join(scratchDirectory('beacon'), 'chain.json');
  writeFileSync(chainFile, info);

  const requests: TestBeacon['requests'] = [];
  const server = createServer((request, response) => {
    const [, relay, hash, resource, number] = request.url!.split('/');
    const round = Number(number);
    const mood = moods[Number(relay)];
    requests.push({ relay: Number(relay), round });
    const pour = (): void => void response.write(' '.repeat(65_536), (error) => error ?? setImmediate(pour));
    if (mood === 'silent') return;
    if (mood === 'endless') pour();
    else if (mood === 'down') request.socket.destroy();
    else if (hash === chain.hash && resource === 'info') response.end(info);
    else if (hash !== chain.hash || !(round >= 1)) response.writeHead(404).end();
    else if (Date.now() < beaconDueMs(chain, round)) response.writeHead(425).end('Requested future beacon');
    else {
      const signature =
        mood === 'forging' ? forgeBeacon(round) : signBeacon(round - Number(mood === 'stale'));
      response.end(JSON.stringify({ round, randomness: beaconRandomness(signature), signature }));
    }
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const { port } = server.address() as AddressInfo;
  return {
    chain,
    chainFile,
    env: {
      CUTCARD_BEACON_CHAIN_FILE: chainFile,
      CUTCARD_BEACON_RELAYS: moods.map((_, relay) => `http://127.0.0.1:${port}/${relay}`).join(','),
    },
    moods,
    requests,
    async stop() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}
