import { setTimeout as sleep } from 'node:timers/promises';
import {
  compactVerify,
  createRemoteJWKSet,
  errors,
  jwtVerify,
  type JWTPayload,
  type JWTVerifyGetKey,
} from 'jose';
import { RefusalError } from '#protocol/errors';
import { SUBJECT_PATTERN } from '#store/players';
import { DISPLAY_NAME } from '../fields.js';
import type { OperatorSettings } from './operator-settings.js';

const ALGORITHMS = ['RS', 'PS', 'ES'].flatMap((family) => [256, 384, 512].map((bits) => `${family}${bits}`));
const MAX_TOKEN_LENGTH = 8_192;

/** The operator's clock may be ahead, so a token may start this far in the future. Expiry gets no such grace. */
const CLOCK_TOLERANCE_SECONDS = 30;
/** A key that the operator has withdrawn works at most this much longer. */
const JWKS_KEPT_MS = 60_000;
/** Tokens with unknown keys make the service fetch the JWKS at most this often. */
const JWKS_PAUSE_MS = 1_000;

export interface OperatorClaims {
  readonly subject: string;
  readonly name?: string;
  readonly expiresAtMs: number;
}

/** Checks the JWTs that the operator gives its players. */
export class OperatorTokens {
  private readonly keyFor: JWTVerifyGetKey;

  constructor(
    private readonly settings: OperatorSettings,
    report: (error: unknown) => void,
  ) {
    const { keys } = settings;
    this.keyFor = keys instanceof URL ? followKeys(keys, report) : () => keys;
  }

  /** Throws `RefusalError`. */
  async read(token: string): Promise<OperatorClaims> {
    if (token.length > MAX_TOKEN_LENGTH) throw new RefusalError('auth.invalid', 'The token is too long.');
    const claims = await this.verify(token, this.keyFor);
    const expiresAtMs = (claims.exp ?? 0) * 1000;
    if (expiresAtMs <= Date.now()) throw new RefusalError('auth.expired');
    const subject = Number.isSafeInteger(claims.sub) ? String(claims.sub) : claims.sub;
    if (typeof subject !== 'string' || !SUBJECT_PATTERN.test(subject)) {
      throw new RefusalError(
        'auth.invalid',
        'The token\'s "sub" claim must be 1 to 255 printable characters.',
      );
    }
    const name = claims[this.settings.nameClaim];
    return {
      subject,
      expiresAtMs,
      name: typeof name === 'string' && DISPLAY_NAME.test(name) ? name.trim() : undefined,
    };
  }

  private async verify(token: string, keyFor: JWTVerifyGetKey): Promise<JWTPayload> {
    const { issuer, audience } = this.settings;
    try {
      const { payload } = await jwtVerify(token, keyFor, {
        issuer,
        audience,
        algorithms: [...ALGORITHMS, 'EdDSA', 'Ed25519'],
        requiredClaims: ['sub', 'exp'],
        clockTolerance: CLOCK_TOLERANCE_SECONDS,
      });
      return payload;
    } catch (error) {
      // A token that names no key may be signed with any of those that fit its algorithm.
      if (error instanceof errors.JWKSMultipleMatchingKeys) {
        for await (const key of error) {
          const isSigner = await compactVerify(token, key).then(Boolean, () => false);
          if (isSigner) return this.verify(token, () => key);
        }
      }
      throw refusalFor(error);
    }
  }
}

function refusalFor(error: unknown): RefusalError {
  if (error instanceof RefusalError) return error;
  if (error instanceof errors.JWTExpired) return new RefusalError('auth.expired');
  if (!(error instanceof errors.JWTClaimValidationFailed)) return new RefusalError('auth.invalid');
  return new RefusalError('auth.invalid', `The token's "${error.claim}" claim is missing or wrong.`);
}

function followKeys(address: URL, report: (error: unknown) => void): JWTVerifyGetKey {
  const keys = createRemoteJWKSet(address, { cacheMaxAge: JWKS_KEPT_MS, cooldownDuration: JWKS_PAUSE_MS });
  const find: JWTVerifyGetKey = async (header, token) => {
    const wasPaused = keys.coolingDown;
    try {
      return await keys(header, token);
    } catch (error) {
      if (!(wasPaused && error instanceof errors.JWKSNoMatchingKey)) throw error;
      // The operator may have published this key just after the last fetch.
      await sleep(JWKS_PAUSE_MS + 10);
      return keys(header, token);
    }
  };
  return async (header, token) => {
    try {
      return await find(header, token);
    } catch (error) {
      if (error instanceof errors.JWKSNoMatchingKey || error instanceof errors.JWKSMultipleMatchingKeys)
        throw error;
      report(
        new Error(`cannot read the JWKS at ${address.host}`, { cause: (error as Error).cause ?? error }),
      );
      throw new RefusalError('service.unavailable', "The operator's keys cannot be fetched. Try again.");
    }
  };
}
