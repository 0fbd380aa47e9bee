import { numberToBytesBE } from '@noble/curves/utils.js';
import { bytesToHex, concatBytes, hexToBytes, utf8ToBytes } from '@noble/hashes/utils.js';
import { sha256 } from '#primitives';

/** A drand chain with unchained signatures on G1. */
export interface BeaconChain {
  readonly hash: string;
  readonly publicKey: string;
  readonly periodSeconds: number;
  readonly genesisSeconds: number;
}

export const BEACON_SCHEME = 'bls-unchained-g1-rfc9380';

export const QUICKNET: BeaconChain = {
  hash: '52db9ba70e0cc0f6eaf7803dd07447a1f5477735fd3f661792ba94600c84e971',
  publicKey:
    '83cf0f2896adee7eb8b5f01fcad3912212c437e0073e911fb90022d3e760183c' +
    '8c4b450b6a0a6c3ac6a5776a2d1064510d1fec758c921cc22b0e17e63aaf4bcb' +
    '5ed66304de9cf809bd274ca73bab4af5a6e9c76a4bc09e76eae8991ef5ece45a',
  periodSeconds: 3,
  genesisSeconds: 1692803367,
};

/** Round 1 is due at genesis. */
export function beaconDueMs(chain: BeaconChain, round: number): number {
  return (chain.genesisSeconds + (round - 1) * chain.periodSeconds) * 1000;
}

/** The first round that is due at or after this time. */
export function firstBeaconRoundAfter(chain: BeaconChain, timeMs: number): number {
  return Math.max(1, Math.ceil((timeMs - chain.genesisSeconds * 1000) / (chain.periodSeconds * 1000)) + 1);
}

/** Hex. Worth nothing until `verifyBeacon` has accepted the signature. */
export function beaconRandomness(signatureHex: string): string {
  return bytesToHex(sha256(hexToBytes(signatureHex)));
}

/** The hash that names a drand chain. `groupHash` is hex; the beacon id `default` is left out. */
export function chainHash(chain: Omit<BeaconChain, 'hash'>, groupHash: string, beaconId: string): string {
  const contents = concatBytes(
    numberToBytesBE(chain.periodSeconds, 4),
    numberToBytesBE(chain.genesisSeconds, 8),
    hexToBytes(chain.publicKey + groupHash),
    utf8ToBytes(beaconId === 'default' ? '' : beaconId),
  );
  return bytesToHex(sha256(contents));
}

function fieldsOf(value: unknown): Readonly<Record<string, unknown>> {
  return typeof value === 'object' && value !== null ? (value as Record<string, unknown>) : {};
}

function hexField(info: unknown, name: string, bytes: number): string {
  const value = fieldsOf(info)[name];
  const hex = typeof value === 'string' ? value.trim().toLowerCase() : '';
  if (hex.length !== bytes * 2 || !/^[0-9a-f]+$/.test(hex)) {
    throw new Error(`drand chain info: ${name} must be ${bytes * 2} hex digits`);
  }
  return hex;
}

function secondsField(info: unknown, name: string, least: number, most: number): number {
  const value = fieldsOf(info)[name];
  if (typeof value !== 'number' || !Number.isInteger(value) || value < least || value > most) {
    throw new Error(`drand chain info: ${name} must be a whole number of seconds from ${least} to ${most}`);
  }
  return value;
}

/** Reads the parsed JSON of drand's `/info`. Throws unless the scheme is ours and the hash fits the rest. */
export function parseChainInfo(info: unknown): BeaconChain {
  const { schemeID, metadata } = fieldsOf(info);
  if (schemeID !== BEACON_SCHEME) throw new Error(`drand chain info: schemeID must be ${BEACON_SCHEME}`);
  const { beaconID = '' } = fieldsOf(metadata);
  if (typeof beaconID !== 'string') throw new Error('drand chain info: metadata.beaconID must be text');
  const chain = {
    hash: hexField(info, 'hash', 32),
    publicKey: hexField(info, 'public_key', 96),
    periodSeconds: secondsField(info, 'period', 1, 2 ** 32 - 1),
    genesisSeconds: secondsField(info, 'genesis_time', 0, 2 ** 40),
  };
  const actual = chainHash(chain, hexField(info, 'groupHash', 32), beaconID);
  if (actual !== chain.hash) {
    throw new Error(`drand chain info: hash is ${chain.hash}, but the other fields hash to ${actual}`);
  }
  return chain;
}
