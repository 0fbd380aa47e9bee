import { secp256k1 } from '@noble/curves/secp256k1.js';
import { bytesToNumberBE } from '@noble/curves/utils.js';
import { createVrf, type ExplainingVrf, type VrfCurve } from './ecvrf.js';

export { createVrf, proofOutput, vrfSecretKey, type Vrf, type VrfCurve } from './ecvrf.js';

const { Point } = secp256k1;
const { Fn, BASE } = Point;

const nobleCurve: VrfCurve<typeof BASE> = {
  decode(bytes) {
    try {
      return Point.fromBytes(bytes);
    } catch {
      return undefined;
    }
  },
  encode: (point) => point.toBytes(true),
  multiplyBase: (secret) => BASE.multiply(bytesToNumberBE(secret)),
  multiply: (point, secret) => point.multiply(bytesToNumberBE(secret)),
  respond: (nonce, challenge, secretKey) =>
    Fn.toBytes(Fn.add(Fn.fromBytes(nonce), Fn.mul(Fn.fromBytes(challenge), Fn.fromBytes(secretKey)))),
  difference(s, first, c, second) {
    const point = first === 'base' ? BASE : first;
    const result = point.mulAddUnsafe(bytesToNumberBE(s), second.negate(), bytesToNumberBE(c));
    return result.is0() ? undefined : result;
  },
};

/** The VRF in plain JavaScript, for any runtime. */
export const vrf: ExplainingVrf = createVrf(nobleCurve);
