import { bls12_381 } from '@noble/curves/bls12-381.js';
import { numberToBytesBE } from '@noble/curves/utils.js';
import { sha256 } from '#primitives';
import type { BeaconChain } from './beacon.js';

const { shortSignatures, G1, G2 } = bls12_381;

const DOMAIN = 'BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_';
const MAX_REMEMBERED = 256;

/** Every table that locks within one period waits for the same beacon, and a pairing takes some 20 ms. */
const accepted = new Set<string>();

function isSignedRound(publicKeyHex: string, round: number, signatureHex: string): boolean {
  const signature = G1.Point.fromHex(signatureHex);
  const publicKey = G2.Point.fromHex(publicKeyHex);
  // The randomness is the hash of these bytes: a second spelling of the point would be a second deal.
  if (signature.is0() || publicKey.is0() || signature.toHex(true) !== signatureHex) return false;
  const message = shortSignatures.hash(sha256(numberToBytesBE(round, 8)), DOMAIN);
  return shortSignatures.verify(signature, message, publicKey);
}

/** Never throws. Takes only the compressed, reduced form of a signature, in lower-case hex. */
export function verifyBeacon(chain: BeaconChain, round: number, signatureHex: string): boolean {
  if (!Number.isSafeInteger(round) || round < 1) return false;
  const beacon = `${chain.publicKey} ${round} ${signatureHex}`;
  if (accepted.has(beacon)) return true;
  try {
    if (!isSignedRound(chain.publicKey, round, signatureHex)) return false;
  } catch {
    return false;
  }
  if (accepted.size >= MAX_REMEMBERED) accepted.clear();
  accepted.add(beacon);
  return true;
}
