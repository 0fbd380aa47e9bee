/** ECVRF-SECP256K1-SHA256-TAI as in draft-irtf-cfrg-vrf-05. RFC 9381 differs, and each refuses the other. */
import { bytesToNumberBE, createHmacDrbg, equalBytes, numberToBytesBE } from '@noble/curves/utils.js';
import { abytes, bytesToHex, concatBytes } from '@noble/hashes/utils.js';
import { hmacSha256, sha256 } from '#primitives';

/** Arithmetic on secp256k1. Scalars are 32 bytes, big-endian, from 1 to the group order less 1. */
export interface VrfCurve<Point = unknown> {
  /** Reads 33 compressed bytes. */
  decode(bytes: Uint8Array): Point | undefined;
  encode(point: Point): Uint8Array;
  /** secret·G, by a method meant for secrets. */
  multiplyBase(secret: Uint8Array): Point;
  /** secret·point, by a method meant for secrets. */
  multiply(point: Point, secret: Uint8Array): Point;
  /** nonce + challenge·secretKey, modulo the group order. */
  respond(nonce: Uint8Array, challenge: Uint8Array, secretKey: Uint8Array): Uint8Array;
  /** s·first − c·second for public scalars, or nothing at infinity. */
  difference(s: Uint8Array, first: Point | 'base', c: Uint8Array, second: Point): Point | undefined;
}

export interface Vrf {
  publicKey(secretKey: Uint8Array): Uint8Array;
  prove(secretKey: Uint8Array, request: Uint8Array): Uint8Array;
  /** The output, if the proof is valid. */
  verify(publicKey: Uint8Array, request: Uint8Array, proof: Uint8Array): Uint8Array | undefined;
}

export type VrfFault = 'public-key' | 'proof-length' | 'proof-point' | 'proof-scalar' | 'challenge';

export interface ExplainingVrf extends Vrf {
  /** The first check that a proof fails, if any. */
  fault(publicKey: Uint8Array, request: Uint8Array, proof: Uint8Array): VrfFault | undefined;
}

export const VRF_POINT_BYTES = 33;
export const VRF_PROOF_BYTES = 81;
const CHALLENGE_BYTES = 16;
const SCALAR_BYTES = 32;
const ORDER = 0xfffffffffffffffffffffffffffffffebaaedce6af48a03bbfd25e8cd0364141n;
const ORDER_BYTES = numberToBytesBE(ORDER, SCALAR_BYTES);

const SUITE = 0xfe;
const TO_POINT = Uint8Array.of(SUITE, 1);
const TO_CHALLENGE = Uint8Array.of(SUITE, 2);
const TO_OUTPUT = Uint8Array.of(SUITE, 3);
const EVEN_Y = Uint8Array.of(2);

const MAX_CACHED_KEYS = 64;

/** Whether 0 < bytes < order. It reads every byte and branches on none, since keys and nonces pass here. */
function isScalar(bytes: Uint8Array): boolean {
  let borrow = 0;
  let bits = 0;
  for (let index = SCALAR_BYTES - 1; index >= 0; index--) {
    const byte = bytes[index] ?? 0;
    borrow = (byte - (ORDER_BYTES[index] ?? 0) - borrow) >>> 31;
    bits |= byte;
  }
  return bytes.length === SCALAR_BYTES && borrow === 1 && bits !== 0;
}

/** RFC 6979, section 3.2. */
function nonceFor(secretKey: Uint8Array, message: Uint8Array): Uint8Array {
  const hash = numberToBytesBE(bytesToNumberBE(sha256(message)) % ORDER, SCALAR_BYTES);
  const generate = createHmacDrbg<Uint8Array>(SCALAR_BYTES, SCALAR_BYTES, hmacSha256);
  return generate(concatBytes(secretKey, hash), (bytes) => (isScalar(bytes) ? bytes : undefined));
}

function challengeFor(...points: Uint8Array[]): Uint8Array {
  return sha256(concatBytes(TO_CHALLENGE, ...points)).slice(0, CHALLENGE_BYTES);
}

function widen(challenge: Uint8Array): Uint8Array {
  return concatBytes(new Uint8Array(SCALAR_BYTES - CHALLENGE_BYTES), challenge);
}

function hashToPoint<Point>(curve: VrfCurve<Point>, publicKey: Uint8Array, request: Uint8Array): Point {
  const input = concatBytes(TO_POINT, publicKey, request, new Uint8Array(1));
  for (let counter = 0; counter < 256; counter++) {
    input[input.length - 1] = counter;
    const point = curve.decode(concatBytes(EVEN_Y, sha256(input)));
    if (point !== undefined) return point;
  }
  throw new Error('no counter hashes this request to a point');
}

function perKey<Value>(compute: (key: Uint8Array) => Value): (key: Uint8Array) => Value {
  const cache = new Map<string, Value>();
  return (key) => {
    // Named by its hash, so that the cache keeps no secret key alive.
    const name = bytesToHex(sha256(key));
    const value = cache.get(name) ?? compute(key);
    if (cache.size >= MAX_CACHED_KEYS) cache.clear();
    cache.set(name, value);
    return value;
  };
}

export function splitProof(proof: Uint8Array): { gamma: Uint8Array; c: Uint8Array; s: Uint8Array } {
  abytes(proof, VRF_PROOF_BYTES, 'proof');
  return {
    gamma: proof.subarray(0, VRF_POINT_BYTES),
    c: proof.subarray(VRF_POINT_BYTES, -SCALAR_BYTES),
    s: proof.subarray(-SCALAR_BYTES),
  };
}

/** The output that a proof stands for. This checks nothing: for another party's proof, use `verify`. */
export function proofOutput(proof: Uint8Array): Uint8Array {
  return sha256(concatBytes(TO_OUTPUT, splitProof(proof).gamma));
}

/** A secret key from 48 random bytes; the 16 spare ones make the bias negligible (FIPS 186-5, A.2.1). */
export function vrfSecretKey(seed: Uint8Array): Uint8Array {
  return numberToBytesBE((bytesToNumberBE(abytes(seed, 48, 'seed')) % (ORDER - 1n)) + 1n, SCALAR_BYTES);
}

export function createVrf<Point>(curve: VrfCurve<Point>): ExplainingVrf {
  const publicKeyOf = perKey((secretKey) => {
    if (!isScalar(secretKey)) {
      throw new RangeError('a VRF secret key is 32 bytes, above 0 and below the group order');
    }
    return curve.encode(curve.multiplyBase(secretKey));
  });
  const keyPoint = perKey((publicKey) =>
    publicKey.length === VRF_POINT_BYTES ? curve.decode(publicKey) : undefined,
  );

  function prove(secretKey: Uint8Array, request: Uint8Array): Uint8Array {
    const h = hashToPoint(curve, publicKeyOf(secretKey), request);
    const hBytes = curve.encode(h);
    const gamma = curve.encode(curve.multiply(h, secretKey));
    const k = nonceFor(secretKey, hBytes);
    const c = challengeFor(
      hBytes,
      gamma,
      curve.encode(curve.multiplyBase(k)),
      curve.encode(curve.multiply(h, k)),
    );
    return concatBytes(gamma, c, curve.respond(k, widen(c), secretKey));
  }

  function fault(publicKey: Uint8Array, request: Uint8Array, proof: Uint8Array): VrfFault | undefined {
    const key = keyPoint(publicKey);
    if (key === undefined) return 'public-key';
    if (proof.length !== VRF_PROOF_BYTES) return 'proof-length';
    const { gamma, c, s } = splitProof(proof);
    const gammaPoint = curve.decode(gamma);
    if (gammaPoint === undefined) return 'proof-point';
    const wideC = widen(c);
    // A valid proof with a zero in it would take 2^128 hashes to find.
    if (!isScalar(s) || !isScalar(wideC)) return 'proof-scalar';
    const h = hashToPoint(curve, publicKey, request);
    const u = curve.difference(s, 'base', wideC, key);
    const v = curve.difference(s, h, wideC, gammaPoint);
    if (u === undefined || v === undefined) return 'challenge';
    const expected = challengeFor(curve.encode(h), gamma, curve.encode(u), curve.encode(v));
    return equalBytes(c, expected) ? undefined : 'challenge';
  }

  return {
    publicKey: (secretKey) => new Uint8Array(publicKeyOf(secretKey)),
    prove,
    fault,
    verify: (publicKey, request, proof) =>
      fault(publicKey, request, proof) ? undefined : proofOutput(proof),
  };
}
