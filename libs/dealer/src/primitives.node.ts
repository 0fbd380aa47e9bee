import { createHmac, createPrivateKey, createPublicKey, hash, sign, verify } from 'node:crypto';
import { abytes } from '@noble/hashes/utils.js';
import { isStrictPoint, isStrictSignature } from './ed25519-encoding.js';

/** What precedes a bare Ed25519 seed in PKCS #8 (RFC 8410). */
const PKCS8_PREFIX = Buffer.from('302e020100300506032b657004220420', 'hex');

/** A digest returned as a buffer gets an allocation of its own, which costs more than the hash. */
function digest(algorithm: string, data: string | Uint8Array): Uint8Array {
  const text = hash(algorithm, data, 'binary');
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

export function sha256Hex(text: string): string {
  return hash('sha256', text, 'hex');
}

export function sha256(bytes: Uint8Array): Uint8Array {
  return digest('sha256', bytes);
}

export function sha512(text: string): Uint8Array {
  return digest('sha512', text);
}

export function blake2b512(text: string): Uint8Array {
  return digest('blake2b512', text);
}

export function hmacSha256(key: Uint8Array, bytes: Uint8Array): Uint8Array<ArrayBuffer> {
  return new Uint8Array(createHmac('sha256', key).update(bytes).digest());
}

export function hmacSha256Hex(keyText: string, text: string): string {
  return createHmac('sha256', keyText).update(text).digest('hex');
}

export function ed25519Signer(secretKey: Uint8Array): {
  publicKey: Uint8Array;
  sign(text: string): Uint8Array;
} {
  const der = Buffer.concat([PKCS8_PREFIX, abytes(secretKey, 32, 'secretKey')]);
  const key = createPrivateKey({ key: der, format: 'der', type: 'pkcs8' });
  const spki = createPublicKey(key).export({ format: 'der', type: 'spki' });
  return {
    publicKey: new Uint8Array(spki.subarray(-32)),
    sign: (text) => new Uint8Array(sign(null, Buffer.from(text), key)),
  };
}

/** Never throws: a key that is not valid accepts nothing. */
export function ed25519Verifier(publicKey: Uint8Array): (text: string, signature: Uint8Array) => boolean {
  if (!isStrictPoint(publicKey)) return () => false;
  const x = Buffer.from(publicKey).toString('base64url');
  const key = createPublicKey({ key: { kty: 'OKP', crv: 'Ed25519', x }, format: 'jwk' });
  return (text, signature) => isStrictSignature(signature) && verify(null, Buffer.from(text), key, signature);
}
