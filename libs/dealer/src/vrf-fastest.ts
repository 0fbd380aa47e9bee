import type * as Secp256k1 from 'secp256k1';
import { createVrf, VRF_POINT_BYTES, type Vrf, type VrfCurve } from './ecvrf.js';

type Binding = typeof Secp256k1;

/** The package's main entry would fall back to `elliptic`, which is slow and not constant-time. */
const NATIVE_ENTRY = 'secp256k1/bindings.js';
const UNCOMPRESSED_BYTES = 65;

/** Points stay uncompressed between calls, because reading a compressed one costs a square root. */
function nativeCurve(native: Binding): VrfCurve<Uint8Array> {
  // Pooled memory, for public points only: native code would force an allocation for every result.
  const blank = (): Uint8Array => Buffer.allocUnsafe(UNCOMPRESSED_BYTES);
  const product = new Uint8Array(UNCOMPRESSED_BYTES).fill(4);
  const keepPoint = {
    xbuf: product.subarray(1, 33),
    ybuf: product.subarray(33),
    hashfn: (): Uint8Array => product,
  };

  return {
    decode: (bytes) =>
      native.publicKeyVerify(bytes) ? native.publicKeyConvert(bytes, false, blank()) : undefined,
    encode(point) {
      const bytes = new Uint8Array(point.subarray(0, VRF_POINT_BYTES));
      bytes[0] = 2 | ((point[UNCOMPRESSED_BYTES - 1] ?? 0) & 1);
      return bytes;
    },
    multiplyBase: (secret) => native.publicKeyCreate(secret, false, blank()),
    // ECDH is the library's only constant-time multiplication of an arbitrary point.
    multiply: (point, secret) => native.ecdh(point, secret, keepPoint, new Uint8Array(UNCOMPRESSED_BYTES)),
    respond: (nonce, challenge, secretKey) =>
      native.privateKeyTweakAdd(native.privateKeyTweakMul(new Uint8Array(secretKey), challenge), nonce),
    difference(s, first, c, second) {
      const negated = native.publicKeyNegate(second, false, blank());
      const subtrahend = native.publicKeyTweakMul(negated, c, false, blank());
      const minuend =
        first === 'base'
          ? native.publicKeyCreate(s, false, blank())
          : native.publicKeyTweakMul(first, s, false, blank());
      try {
        return native.publicKeyCombine([minuend, subtrahend], false, blank());
      } catch {
        return undefined;
      }
    },
  };
}

/** The VRF on libsecp256k1, or nothing where that optional binding is not installed. Node only. */
export async function loadNativeVrf(): Promise<Vrf | undefined> {
  const loaded = (await import(NATIVE_ENTRY).catch(() => undefined)) as { default: Binding } | undefined;
  return loaded && createVrf(nativeCurve(loaded.default));
}

/** Both back ends make the same proofs and accept the same ones. Node only. */
export async function loadFastestVrf(): Promise<Vrf> {
  return (await loadNativeVrf()) ?? (await import('./vrf.js')).vrf;
}
