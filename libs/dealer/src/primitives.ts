import type { EdwardsPoint } from '@noble/curves/abstract/edwards.js';
import { ed25519 } from '@noble/curves/ed25519.js';
import { bytesToNumberLE, equalBytes } from '@noble/curves/utils.js';
import { blake2b } from '@noble/hashes/blake2.js';
import { hmac } from '@noble/hashes/hmac.js';
import * as sha2 from '@noble/hashes/sha2.js';
import { bytesToHex, concatBytes, utf8ToBytes } from '@noble/hashes/utils.js';
import { isStrictPoint, isStrictSignature } from './ed25519-encoding.js';

const { Point } = ed25519;

/** A key's table of multiples costs about as much as this many checks without one. */
const CHECKS_BEFORE_PRECOMPUTING = 16;

export function sha256Hex(text: string): string {
  return bytesToHex(sha2.sha256(utf8ToBytes(text)));
}

export function sha256(bytes: Uint8Array): Uint8Array {
  return sha2.sha256(bytes);
}

export function sha512(text: string): Uint8Array {
  return sha2.sha512(utf8ToBytes(text));
}

export function blake2b512(text: string): Uint8Array {
  return blake2b(utf8ToBytes(text));
}

export function hmacSha256(key: Uint8Array, bytes: Uint8Array): Uint8Array<ArrayBuffer> {
  return hmac(sha2.sha256, key, bytes);
}

export function hmacSha256Hex(keyText: string, text: string): string {
  return bytesToHex(hmacSha256(utf8ToBytes(keyText), utf8ToBytes(text)));
}

export function ed25519Signer(secretKey: Uint8Array): {
  publicKey: Uint8Array;
  sign(text: string): Uint8Array;
} {
  const key = new Uint8Array(secretKey);
  return { publicKey: ed25519.getPublicKey(key), sign: (text) => ed25519.sign(utf8ToBytes(text), key) };
}

function decodeKey(publicKey: Uint8Array): EdwardsPoint | undefined {
  try {
    return isStrictPoint(publicKey) ? Point.fromBytes(publicKey) : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Never throws: a key that is not valid accepts nothing. `ed25519.verify` multiplies by the cofactor, and so
 * takes crafted signatures that OpenSSL refuses. This is OpenSSL's equation, R = s·B − k·A (RFC 8032, 5.1.7).
 */
export function ed25519Verifier(publicKey: Uint8Array): (text: string, signature: Uint8Array) => boolean {
  const keyBytes = new Uint8Array(publicKey);
  const key = decodeKey(keyBytes);
  let checks = 0;
  return (text, signature) => {
    if (!key || !isStrictSignature(signature)) return false;
    const r = signature.subarray(0, 32);
    const s = bytesToNumberLE(signature.subarray(32));
    if (!Point.Fn.isValid(s)) return false;
    if (++checks === CHECKS_BEFORE_PRECOMPUTING) key.precompute(6);
    const k = Point.Fn.create(bytesToNumberLE(sha2.sha512(concatBytes(r, keyBytes, utf8ToBytes(text)))));
    return equalBytes(Point.BASE.multiplyUnsafe(s).subtract(key.multiplyUnsafe(k)).toBytes(), r);
  };
}
