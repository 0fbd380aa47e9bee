import { bytesToHex } from '@noble/hashes/utils.js';

const POINT_BYTES = 32;
const SIGNATURE_BYTES = 64;

/** The y coordinates, little-endian, of the eight points of small order. */
const SMALL_ORDER_Y = new Set([
  '0000000000000000000000000000000000000000000000000000000000000000',
  '0100000000000000000000000000000000000000000000000000000000000000',
  'ecffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f',
  '26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05',
  'c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac037a',
]);

/** 2^255 − 19 and the 18 values above it, little-endian. */
const UNREDUCED_Y = /^(e[d-f]|f.)f{60}7f$/;

/**
 * Ed25519 libraries disagree on points of small order and on unreduced coordinates, and no honest signer
 * makes either. Both builds refuse them here, then check the same cofactorless equation.
 */
export function isStrictPoint(encoding: Uint8Array): boolean {
  if (encoding.length !== POINT_BYTES) return false;
  const withoutSign = new Uint8Array(encoding);
  withoutSign[POINT_BYTES - 1] = (encoding[POINT_BYTES - 1] ?? 0) & 0x7f;
  const y = bytesToHex(withoutSign);
  return !SMALL_ORDER_Y.has(y) && !UNREDUCED_Y.test(y);
}

export function isStrictSignature(signature: Uint8Array): boolean {
  return signature.length === SIGNATURE_BYTES && isStrictPoint(signature.subarray(0, POINT_BYTES));
}
