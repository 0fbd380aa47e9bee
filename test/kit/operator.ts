import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { exportJWK, generateKeyPair, SignJWT, type CryptoKey, type JWK, type JWTPayload } from 'jose';

export const ISSUER = 'https://operator.example';
export const AUDIENCE = 'cutcard';

export interface OperatorKey {
  readonly privateKey: CryptoKey;
  readonly publicKey: CryptoKey;
  readonly jwk: JWK;
}

export async function operatorKey(kid: string | undefined, alg = 'ES256'): Promise<OperatorKey> {
  const pair = await generateKeyPair(alg);
  return { ...pair, jwk: { ...(await exportJWK(pair.publicKey)), kid, alg } };
}

/** An operator's sign-in service: a JWKS on loopback, and tokens for it. */
export class TestOperator {
  isDown = false;
  fetches = 0;
  private readonly server = createServer((request, response) => {
    const isJwks = request.url === '/jwks.json';
    this.fetches += Number(isJwks);
    response.statusCode = isJwks && !this.isDown ? 200 : 503;
    response.end(JSON.stringify({ keys: this.keys.map(({ jwk }) => jwk) }));
  });

  /** The keys that it publishes. The first signs. */
  private constructor(public keys: OperatorKey[]) {}

  static async start(): Promise<TestOperator> {
    const operator = new TestOperator([await operatorKey('first')]);
    await once(operator.server.listen(0, '127.0.0.1').unref(), 'listening');
    return operator;
  }

  /** The service's settings. This server also stands in for the beacon relays, and never has a beacon. */
  get env(): NodeJS.ProcessEnv {
    const url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
    return {
      CUTCARD_JWT_JWKS_URL: `${url}/jwks.json`,
      CUTCARD_JWT_ISSUER: ISSUER,
      CUTCARD_JWT_AUDIENCE: AUDIENCE,
      CUTCARD_BEACON_RELAYS: url,
    };
  }

  token(sub: string, claims: JWTPayload = {}, { privateKey, jwk } = this.keys[0]!): Promise<string> {
    return new SignJWT({ sub, iss: ISSUER, aud: AUDIENCE, exp: Date.now() / 1000 + 600, ...claims })
      .setProtectedHeader({ alg: jwk.alg!, kid: jwk.kid })
      .sign(privateKey);
  }

  stop(): void {
    this.server.close().closeAllConnections();
  }
}
